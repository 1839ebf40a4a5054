release: hrdesk migrate
web: hrdesk serve --no-worker
worker: hrdesk worker
