"""What this part's buttons and forms are called. Cards stay in Slack for years, so these never change."""

PUBLISH = "knowledge.publish"  # its value is a ticket's id
ADD = "knowledge.add"
EDIT = "knowledge.edit"  # the value of this and the next is an entry's id
RETIRE = "knowledge.retire"
ANSWER_GAP = "knowledge.answer_gap"  # the value of this and the next is one of the gap's wordings
DISMISS_GAP = "knowledge.dismiss_gap"
STILL_RIGHT = "knowledge.still_right"  # its value is the drift's key
READ_CITED = "knowledge.cited"  # numbered; its value is what a rule cites

NOTED = "knowledge.noted"  # the block under a declined question that says who will see it

ENTRY_FORM = "knowledge.entry_form"
