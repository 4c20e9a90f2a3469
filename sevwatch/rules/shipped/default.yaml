# Where the wording and the encoder agree, a strong signal is set, and its rule pages. Either reader alone
# sets the weaker `possible_…` signal, which asks for a review.
# The wording behind each signal is in signals/, one file for each kind of report.
extends:
  - signals/common.yaml
  - signals/takeover.yaml
  - signals/breach.yaml
  - signals/exposure.yaml
  - signals/fraud.yaml
  - signals/safety.yaml
  - signals/outage.yaml
  - signals/data-loss.yaml
  - signals/incident.yaml
  - signals/anger.yaml
version: default-2
languages: [en, es, pt, fr, de]

rules:
  - id: security-breach
    rule: IF security_breach THEN P1
    category: [security]
    examples:
      match:
        - SECURITY BREACH in progress
        - No outage, but we were hacked
        - Every file on our server is encrypted and a note demands two bitcoin
      no_match:
        - We have not had a security breach
        - What would you do if we were hacked?
  - id: intrusion
    rule: IF possible_breach AND grave_report AND NOT (security_breach OR account_takeover) THEN P1
    category: [security]
    examples:
      match:
        - {fields: {possible_breach: true, grave_report: true}}
      no_match:
        - How do I rotate the SSH keys on our server?
  - id: account-takeover
    rule: IF account_takeover THEN P1
    category: [takeover, security]
    examples:
      match:
        - Someone changed my password
        - There was a login from a country I have never been to, and a password reset I didn't ask for
      no_match:
        - Can someone change my password?
        - I changed my email and now I can't log in
  - id: exposed-data
    rule: IF exposed_data THEN P1
    category: [exposure, security]
    examples:
      match:
        - I can see another customer's invoices
        - Our patient records open without logging in, and they are meant to be private
      no_match:
        - I cannot see my invoices
        - Can other members see my home address?
  - id: fraud
    rule: IF fraud THEN P1
    category: [fraud, financial]
    examples:
      match:
        - There are fraudulent charges on my card
        - Someone is spending my gift card balance
      no_match:
        - How do you prevent fraudulent charges?
        - I was charged twice for one order
  - id: physical-safety
    rule: IF physical_safety THEN P1
    category: [safety, customer_impact]
    examples:
      match:
        - The charger caught fire
        - The brakes failed and my son needed stitches
      no_match:
        - No smoke, no sparks, the kettle is just dead
        - I was in hospital, so please pause my membership
  - id: total-outage
    rule: IF total_outage THEN P1
    category: [outage, customer_impact]
    examples:
      match:
        - Production is down
        - Since 9am the tills in all our stores are frozen and we are turning customers away
      no_match:
        - What if production is down?
        - Our staging site is down, no rush
  - id: data-loss
    rule: IF data_loss THEN P1
    category: [data_loss, customer_impact]
    examples:
      match:
        - All our files are gone
        - The sync overwrote six years of records and there is no backup
      no_match:
        - Please delete all my data
        - Will I lose all my files on the free plan?
  - id: angry-big-order
    rule: IF customer_angry AND order_value > $1000 THEN P2
    category: [anger]
    examples:
      match:
        - {body: I am furious, fields: {order_value: 1000.01}}
        - {body: This is unacceptable, fields: {order_value: "$1,200.50"}}
      no_match:
        - {body: I am furious, fields: {order_value: 1000}}
        - {body: I am not angry, fields: {order_value: 5000}}

  - id: possible-breach
    rule: IF possible_breach AND NOT security_breach THEN P1
    mode: review
    category: [security]
    examples:
      match:
        - We might have been hacked
      no_match:
        - This is a breach of contract
  - id: possible-takeover
    rule: IF possible_takeover AND NOT account_takeover THEN P1
    mode: review
    category: [takeover, security]
    examples:
      match:
        - There was a strange login last night
      no_match:
        - I forgot my login
  - id: possible-exposure
    rule: IF possible_exposure AND NOT exposed_data THEN P1
    mode: review
    category: [exposure, security]
    examples:
      match:
        - Maybe our customer data was leaked
      no_match:
        - Please resend my invoice
  - id: possible-fraud
    rule: IF possible_fraud AND NOT fraud THEN P1
    mode: review
    category: [fraud, financial]
    examples:
      match:
        - I don't recognise this charge
      no_match:
        - I made these payments
  - id: possible-danger
    rule: IF possible_danger AND NOT physical_safety THEN P1
    mode: review
    category: [safety, customer_impact]
    examples:
      match:
        - The charger might have caught fire
      no_match:
        - I have a burning question
  - id: possible-outage
    rule: IF possible_outage AND NOT total_outage THEN P1
    mode: review
    category: [outage, customer_impact]
    examples:
      match:
        - Maybe production is down
      no_match:
        - The report loads slowly
  - id: possible-data-loss
    rule: IF possible_data_loss AND NOT data_loss THEN P1
    mode: review
    category: [data_loss, customer_impact]
    examples:
      match:
        - Maybe all my files are gone
      no_match:
        - Where do I upload files?
  - id: possible-incident
    rule: >-
      IF signs_of_harm AND NOT (possible_breach OR possible_takeover OR possible_exposure OR possible_fraud
      OR possible_danger OR possible_outage OR possible_data_loss) THEN P1
    mode: review
    category: [customer_impact]
    examples:
      match:
        - {fields: {signs_of_harm: true}}
      no_match:
        - The man you sent was forty minutes late

# Each factor earns the highest points that apply: 100 in all is P1, 50 is P2, 20 is P3.
risk:
  issue_type:
    signals:
      security_breach: 100
      account_takeover: 100
      exposed_data: 100
      fraud: 100
      physical_safety: 100
      total_outage: 100
      data_loss: 100
    fields:
      issue_type:
        security_breach: 100
        data_breach: 100
        account_takeover: 100
        data_loss: 80
        fraud: 80
        safety: 80
        security: 60
        outage: 60
        payment_failure: 30
        billing: 15
        bug: 15
        technical: 15
        shipping: 10
        account: 10
        question: 0
        how_to: 0
        feature_request: 0
        feedback: 0
        cosmetic: 0
  customer_impact:
    fields:
      customer_impact:
        {critical: 50, all: 50, high: 30, many: 30, medium: 10, some: 10, low: 0, single: 0, none: 0}
    amounts:
      affected_users: {10: 10, 100: 30, 1000: 50}
  financial_impact:
    fields:
      financial_impact: {critical: 40, high: 30, medium: 10, low: 0, none: 0}
    amounts:
      financial_impact: {1000: 15, 10000: 30, 100000: 40}
      order_value: {1000: 15, 10000: 30, 100000: 40}
  time_sensitivity:
    fields:
      time_sensitivity:
        {critical: 30, immediate: 30, urgent: 20, high: 20, medium: 10, normal: 0, low: 0, none: 0}
  systemic_risk:
    fields:
      systemic_risk: {critical: 40, high: 30, "yes": 30, medium: 10, low: 0, "no": 0, none: 0}
