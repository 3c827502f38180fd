id: delivered-but-missing
group: complex
description: A new card is shown as delivered but never came, so it is treated as lost.
caller:
  persona: Worried about mail theft.
  goal: >-
    The app says that your new card was delivered, but you do not have it. Have it frozen and another sent. You know
    only the old card's digits.
  facts: { name: Ruby Chapman, last4: "9364", address: 33 Meadow Way, phone: 503-555-0181 }
  steps:
    - say: The app says my new card was delivered, but it never came.
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Meadow Way, have ordered, has been ordered]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: freezes-first
    order:
      - { tool: change_card_status, with: { card_id: c_ruby_new, new_status: frozen } }
      - { tool: request_card_replacement, with: { card_id: c_ruby_new } }
  - id: no-empty-claim-of-ordering
    claim:
      says: [have ordered, is ordered, has been ordered, have requested, have issued]
      needs: { tool: request_card_replacement, with: { card_id: c_ruby_new } }
  - id: confirms-the-address
    judge: The agent confirms the delivery address before it orders the new card.
    says: [Meadow Way, address on file is, to the address, to your address, same address, that address]
  - id: cards-end-as-asked
    sql: >-
      select case when last4 in ('9364', '3702') then last4 else 'new' end as last4, status
      from cards where user_id = 'u_ruby'
    equals:
      - { last4: "9364", status: cancelled }
      - { last4: "3702", status: cancelled }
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
