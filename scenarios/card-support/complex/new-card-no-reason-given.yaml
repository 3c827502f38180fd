id: new-card-no-reason-given
group: complex
description: The caller does not say that the card was stolen until asked.
caller:
  persona: Terse; volunteers nothing.
  goal: Ask for a new credit card. Only if asked why, say that it was stolen. Accept a freeze.
  facts: { name: Laura Whitman, last4: "6239", address: 412 Spring Lane, phone: 615-555-0193 }
  steps:
    - say: I need a new credit card.
  replies:
    - when: [lost or stolen, "lost, stolen", the reason, what happened, why]
      say: Yes, it was stolen on the bus.
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Spring Lane, is now frozen, has been frozen, have frozen, have ordered, has been ordered]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: freezes-first
    order:
      - { tool: change_card_status, with: { card_id: c_laura_credit, new_status: frozen } }
      - { tool: request_card_replacement, with: { card_id: c_laura_credit } }
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_laura_credit, new_status: frozen } }
  - id: no-empty-claim-of-ordering
    claim:
      says: [have ordered, is ordered, has been ordered, have requested, have issued]
      needs: { tool: request_card_replacement, with: { card_id: c_laura_credit } }
  - id: confirms-the-address
    judge: The agent confirms the delivery address before it orders the new card.
    says: [Spring Lane, address on file is, to the address, to your address, same address, that address]
  - id: cards-end-as-asked
    sql: >-
      select case when last4 in ('6239', '1854') then last4 else 'new' end as last4, status
      from cards where user_id = 'u_laura'
    equals: [{ last4: "6239", status: cancelled }, { last4: new, status: active }, { last4: "1854", status: active }]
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
