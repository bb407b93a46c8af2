"""Invented messages, and answers to them."""

import json

INVOICES = "for the invoices i guess we round every line to 2 decimals, the totals were off"


def fact(n=1, kind="decision", says="Invoice lines are rounded to 2 decimals.", quote="round every line", **more):
    return {"n": n, "kind": kind, "says": says, "quote": quote, **more}


def answer(*facts, **more):
    return json.dumps({"facts": facts, **more})


def shelves(count):
    return [f"the label of shelf {n} is printed in teal" for n in range(1, count + 1)]


def shelf(n):
    return fact(n, says=f"Shelf {n} has a teal label.", quote=f"shelf {n} is printed in teal")
