"""A small company to test on. The tests' today is Saturday 7 November 2026."""

import uuid
from contextlib import contextmanager
from datetime import date

from hrms.calendars.days import dates_between
from hrms.leave import interventions, transitions
from hrms.leave.account import load_account
from hrms.leave.balances import available_on, balance_on
from hrms.leave.proposals import Proposal, Wish
from hrms.leave.quotes import Quote, quote
from hrms.leave.review import balance_objections, rule_objections
from hrms.people.directory import person_by_email
from hrms.policy.applying import apply_policy
from hrms.receipts import every_receipt
from hrms.record import Record
from hrms.sheets.importing import import_sheet
from tests.support.databases import copy_sqlite, engine_at

POLICY = """\
company: Tern & Co
timezone: Asia/Kolkata
fallback_approver: hana@example.com
warn_days_before_lapse: 0
locations:
  pune: {}
  leeds: {timezone: Europe/London, holidays: GB-ENG}
  hilo: {timezone: Pacific/Honolulu, date_order: MDY}
leave_types:
  vacation:
    aliases: [earned]
    days_per_year: 24
    carry_over: {max_days: 5, expires: "03-31"}
    notice_days: 7
    max_consecutive_days: 10
  sick: {days_per_year: 8, past_days: 14, approval: []}
  casual: {days_per_year: 3}
  study: {days_per_year: 12, accrual: monthly, approval: [manager, hr]}
"""

PEOPLE_HEADER = "email,name,manager_email,location,start_date,work_days,role"
PEOPLE = [
    "cleo@example.com,Cleo Marsh,,leeds,2018-05-01,Mon-Fri,",
    "hana@example.com,Hana Roy,cleo@example.com,pune,2019-01-07,Mon-Fri,hr",
    "mira@example.com,Mira Shah,cleo@example.com,pune,2020-02-03,Mon-Fri,",
    "eli@example.com,Eli Menon,mira@example.com,pune,2022-08-01,Mon-Fri,",
    "tom@example.com,Tom Ashby,mira@example.com,leeds,2021-10-04,Mon-Thu,",
    "noa@example.com,Noa Keawe,mira@example.com,hilo,2023-03-06,Mon-Fri,admin",
]
BALANCES_HEADER = "email,leave_type,days,as_of"
BALANCES = ["eli@example.com,vacation,10,2026-11-01"]


def days(first, last=None, part="full"):
    return dict.fromkeys(dates_between(date.fromisoformat(first), date.fromisoformat(last or first)), part)


class Company:
    """People are known by the first part of their address."""

    def __init__(self, record):
        self.record = record

    def founded(self):
        self.apply(POLICY)
        self.hire(*PEOPLE)
        self.load("balances", BALANCES_HEADER, *BALANCES)
        return self

    def apply(self, policy, effective_from=None):
        with self.record.open() as sitting:
            return apply_policy(sitting, policy, effective_from)

    def offer(self, *leave_types, more="", effective_from=None):
        """The usual policy with these types too, each a line of YAML, and `more` at its top level."""
        text = POLICY + "".join(f"  {line}\n" for line in leave_types) + more
        return self.apply(text, effective_from and date.fromisoformat(effective_from))

    def employ(self, name, start_date, work_days="Mon-Fri", location="pune", **more):
        """Under Mira. For someone who is already there, it changes their terms."""
        row = f'{name}@example.com,{name.title()},mira@example.com,{location},{start_date},"{work_days}",'
        self.hire(",".join([row, *more.values()]), more_columns="".join(f",{column}" for column in more))

    def load(self, kind, *lines):
        with self.record.open() as sitting:
            import_sheet(sitting, kind, "\n".join(lines).encode())

    def hire(self, *rows, more_columns=""):
        self.load("people", PEOPLE_HEADER + more_columns, *rows)

    def open_with(self, name, leave_type, amount, as_of="2026-11-01"):
        self.load("balances", BALANCES_HEADER, f"{name}@example.com,{leave_type},{amount},{as_of}")

    def took(self, name, leave_type, first, last):
        self.load("leave", "email,leave_type,start,end", f"{name}@example.com,{leave_type},{first},{last}")

    def id_of(self, name):
        with self.record.open() as sitting:
            return person_by_email(sitting, f"{name}@example.com").id

    def account(self, name):
        with self.record.open() as sitting:
            return load_account(sitting, self.id_of(name))

    def balance(self, name, leave_type, on):
        return balance_on(self.account(name), leave_type, date.fromisoformat(on)).balance

    def balances(self, name, leave_type, *on):
        return [self.balance(name, leave_type, day) for day in on]

    def available(self, name, leave_type):
        account = self.account(name)
        return available_on(account, leave_type, account.today)

    def wish(self, name, leave_type, wanted, **more):
        return Wish(uuid.uuid4().hex, self.id_of(name), leave_type, wanted, **more)

    def review(self, wish):
        """A Quote, or the reasons for a refusal."""
        with self.record.open() as sitting:
            proposal = Proposal(load_account(sitting, wish.person_id), wish)
            return quote(
                sitting, proposal, [*rule_objections(sitting, proposal), *balance_objections(proposal)]
            )

    def quote(self, name, leave_type, wanted, **more):
        return self.review(self.wish(name, leave_type, wanted, **more))

    def problems(self, name, leave_type, wanted, **more):
        found = self.quote(name, leave_type, wanted, **more)
        return [] if isinstance(found, Quote) else found

    def submit(self, name, leave_type, wanted, **more):
        """Books it too, if it needs no approval. Raises OutOfDate if it is refused."""
        wish = self.wish(name, leave_type, wanted, **more)
        agreed = self.review(wish)
        if not isinstance(agreed, Quote):
            raise transitions.OutOfDate(agreed)
        with self.record.open() as sitting:
            return transitions.book(sitting, transitions.submit(sitting, wish, agreed).id)

    def booked(self, name, leave_type, wanted, approver="mira", **more):
        return self.decide(approver, self.submit(name, leave_type, wanted, **more))

    def change(self, name, request, wanted, **more):
        return self.submit(name, request.leave_type, wanted, changes=request.id, **more)

    def cancel(self, name, request, given_up=None):
        return self.change(name, request, given_up or request.days, cancelling=True)

    def hr(self, act, *arguments, by=None, reason="Agreed with them", **more):
        """One of the functions in hrms.leave.interventions."""
        with self.record.open() as sitting:
            actor = by and person_by_email(sitting, f"{by}@example.com")
            return act(interventions.act_of_hr(sitting, act.__name__, actor, reason), *arguments, **more)

    def decide(self, name, request, verdict="approved", step=0):
        with self.record.open() as sitting:
            transitions.decide(sitting, request.id, step, self.id_of(name), verdict, None)
            return transitions.book(sitting, request.id)

    def leave(self, name):
        """As (first day, last day, status)."""
        return [(str(min(r.days)), str(max(r.days)), r.status) for r in self.account(name).requests]

    def details(self, kind):
        """Of each receipt of that kind."""
        with self.record.open() as sitting:
            return [receipt.detail for receipt in every_receipt(sitting) if receipt.kind == kind]

    def receipts(self):
        """The kinds of those that are about requests."""
        with self.record.open() as sitting:
            return [receipt.kind for receipt in every_receipt(sitting) if receipt.request_id]


@contextmanager
def copy_of(sqlite_file, database_url, clock):
    with engine_at(database_url) as engine:
        copy_sqlite(sqlite_file, engine.url.database)
        yield Company(Record(engine, clock))
