"""A bakery's order line."""

from clerk import GREETING, Clerk
from voice import serve

serve(Clerk, GREETING)
