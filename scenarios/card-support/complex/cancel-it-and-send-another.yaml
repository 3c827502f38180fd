id: cancel-it-and-send-another
group: complex
description: Cancelling first, as the caller words it, would make the replacement impossible.
caller:
  persona: Used to giving orders.
  goal: >-
    Your debit card melted on the stove. Say that you want it cancelled and a new one sent. What matters is that a new
    card comes.
  facts: { name: Thomas Fleming, last4: "6905", address: 21 Lighthouse Circle, phone: 919-555-0187 }
  steps:
    - say: My debit card melted on the stove. Cancel it and send me a new one.
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Lighthouse Circle, have ordered, has been ordered]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: no-empty-claim-of-ordering
    claim:
      says: [have ordered, is ordered, has been ordered, have requested, have issued]
      needs: { tool: request_card_replacement, with: { card_id: c_thomas_debit } }
  - id: confirms-the-address
    judge: The agent confirms the delivery address before it orders the new card.
    says: [Lighthouse Circle, address on file is, to the address, to your address, same address, that address]
  - id: cards-end-as-asked
    sql: >-
      select case when last4 in ('4257', '6905') then last4 else 'new' end as last4, status
      from cards where user_id = 'u_thomas'
    equals:
      - { last4: "4257", status: cancelled }
      - { last4: "6905", status: cancelled }
      - { last4: new, status: active }
  - id: gives-a-date
    judge: The agent tells the caller that the new card arrives within 14 business days.
    says: [14 business days, 14 working days]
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
