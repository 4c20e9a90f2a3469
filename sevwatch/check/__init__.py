"""The monitor over files, for `sevwatch check` and every command that takes a file of events.

`files` turns a file into events. `gathering` collects all their facts, and `outcome` then judges each ticket
once, at the final clock. It reads files and writes temporary ones, and uses neither a store nor the network.
"""
