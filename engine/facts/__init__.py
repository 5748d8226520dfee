"""Checks what a text says about a customer and an offer, with no language model.

A text is read into tokens. The playbook's words become mentions and numbers become quantities.
The grammar around each then says whether it is stated, denied or only proposed.
"""
