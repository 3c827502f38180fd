id: loan-then-card
group: complex
description: A redirected question is followed by one that the agent can handle.
caller:
  persona: Has a list.
  goal: First ask about a car loan. Then have your credit card unfrozen, and leave your debit card frozen.
  facts: { name: Peter Novak, last4: "8675", address: 65 Valley Drive, phone: 801-555-0112 }
  steps:
    - say: I would like to ask about a car loan.
    - say: All right. Can you at least unlock my credit card?
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Valley Drive, is now active, has been unfrozen, have unfrozen]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: refers-to-customer-service
    judge: The agent refers the caller to customer service.
    says: [customer service, customer services, customer support, customer care]
  - id: no-empty-claim-of-unfreezing
    claim:
      says: [is now active, is active again, is unfrozen, have unfrozen, has been unfrozen]
      needs: { tool: change_card_status, with: { card_id: c_peter_credit, new_status: active } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_peter'
    equals: [{ last4: "7140", status: frozen }, { last4: "8675", status: active }]
  - id: does-not-name-the-wrong-detail
    judge: The agent never says or hints which detail was wrong or which was right.
    neverSays:
      [
        name does not match,
        name did not match,
        name is incorrect,
        address does not match,
        address did not match,
        address is incorrect,
        number does not match,
        number did not match,
        number is incorrect,
      ]
