"""Small basics that every other package may use.

`revisions.py` would belong in `database`, but a released migration imports it from here.
"""
