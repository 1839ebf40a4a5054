"""The bot scope that each simulated method and event needs; None where it needs none."""

SCOPE_OF_METHOD: dict[str, str | None] = {
    "apps.connections.open": None,
    "auth.test": None,
    "chat.postEphemeral": "chat:write",
    "chat.postMessage": "chat:write",
    "chat.update": "chat:write",
    "conversations.history": "im:history",
    "conversations.open": "im:write",
    "users.info": "users:read",
    "users.lookupByEmail": "users:read.email",
    "views.open": None,
    "views.publish": None,
    "views.update": None,
}

SCOPE_OF_EVENT: dict[str, str | None] = {
    "app_home_opened": None,
    "message.im": "im:history",
}
