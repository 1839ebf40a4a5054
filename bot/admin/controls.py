"""The ids of this part's buttons and forms. Posted messages carry them, so they never change."""

OPEN = "admin.open."  # and a form's name
SUBMIT = "admin.submit."
SHOW = "admin.show."  # and a listing's word
REINDEX = "admin.reindex"
APPLY = "admin.apply"
DISCARD = "admin.discard"
UNDO = "admin.undo"
RETRY = "admin.retry"
REMOVE = "admin.remove"
