"""What buttons and forms carry. Cards stay in Slack for years, so these names and fields never change."""

from pydantic import BaseModel, Field

CONFIRM = "leave.confirm"
EDIT = "leave.edit"
DISCARD = "leave.discard"
CHOOSE_TYPE = "leave.type"  # followed by .0, .1 and so on: ids are unique within a row
WITHDRAW = "leave.withdraw"
APPROVE = "leave.approve"
DENY = "leave.deny"

EDIT_FORM = "leave.edit_form"
DENY_FORM = "leave.deny_form"


class Target(BaseModel):
    """Which state of which request a control was drawn for. It says nothing of who may use it."""

    request: str = Field(pattern=r"^[\w:-]{1,100}$")
    revision: int = 0
    step: int = Field(default=0, ge=0)
    leave_type: str | None = None
    channel: str | None = None  # a form's submission doesn't say where it was opened

    def packed(self) -> str:
        return self.model_dump_json(exclude_none=True)
