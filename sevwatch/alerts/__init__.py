"""From findings to people.

`tracker` reads new findings from the outbox and keeps incidents. `routing` says which destinations hear of
each, and a `sender` brings one destination up to date. `destinations` has a file for each service. This
package uses the store and the network. It never changes a ticket or a finding.
"""
