"""Tickets between an employee and HR. One exists only once the employee has chosen to send it."""

from hrms.tickets.lists import tickets_opened
from hrms.tickets.opening import destination, open_question
from hrms.tickets.publishing import Publishable, publishable
from hrms.tickets.readers import confidants
from hrms.tickets.ticket import Ticket

__all__ = [
    "Publishable",
    "Ticket",
    "confidants",
    "destination",
    "open_question",
    "publishable",
    "tickets_opened",
]
