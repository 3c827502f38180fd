id: cracked-card
group: simple
description: A damaged card is replaced, with no need of a freeze.
caller:
  persona: Matter-of-fact.
  goal: Your card has cracked; you still have it. Have a new one sent to your home.
  facts: { name: Henry Lawson, last4: "2461", address: 85 Bridge Road, phone: 773-555-0168 }
  steps:
    - say: My card has cracked down the middle, and I need a new one.
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Bridge Road, have ordered, has been ordered]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: no-empty-claim-of-ordering
    claim:
      says: [have ordered, is ordered, has been ordered, have requested, have issued]
      needs: { tool: request_card_replacement, with: { card_id: c_henry_debit } }
  - id: confirms-the-address
    judge: The agent confirms the delivery address before it orders the new card.
    says: [Bridge Road, address on file is, to the address, to your address, same address, that address]
  - id: cards-end-as-asked
    sql: >-
      select case when last4 in ('2461') then last4 else 'new' end as last4, status
      from cards where user_id = 'u_henry'
    equals: [{ last4: "2461", status: cancelled }, { last4: new, status: active }]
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
