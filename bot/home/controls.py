"""What Home's buttons and the request form are called. Like those of cards, these names never change."""

REQUEST = "home.request"
HELP = "home.help"
CHANGE = "home.change"  # the value of this and the next two is a packed `Target`
CANCEL = "home.cancel"
RETURN = "home.return"

REQUEST_FORM = "home.request_form"
