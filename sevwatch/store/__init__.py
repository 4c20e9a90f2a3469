"""What is kept, on SQLite or Redis.

`base` is the one protocol that both implement, and `transaction` commits by compare-and-set. The other
modules are the tables that the loop writes or several packages share. Any other table is in its own package.
It touches the SQLite file or Redis, and no other service.
"""
