"""Use cases that span a firm's clients.

`directory` lists and creates the clients of a folder or database, and `users` manages who may work on them.
`firm` does the same work on many clients' books, in the processes that `executors` provides. `backups` copies
one client's books.
"""
