extends: [default]
version: payments-1
