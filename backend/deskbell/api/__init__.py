"""The HTTP API: visitor/ for the chat widget, admin/ for owners' programs, customer_pages/ for signed
links in emails.
"""
