"""The HTTP API and the console. A route checks its caller, calls the packages below it and answers.

It decides nothing about a ticket. `app` lists every module that has routes.
"""
