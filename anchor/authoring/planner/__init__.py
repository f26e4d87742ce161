"""Makes an automation from a request in plain language, by carrying it out page by page.

Every step has to be explained by words of the request, and the plan is done when no part of the request is left.
"""
