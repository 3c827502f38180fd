id: lost-at-sea
group: complex
description: The caller declines the freeze, which is their right, and still gets a new card.
caller:
  persona: Amused at himself.
  goal: Your card fell into the sea. Decline a freeze, since nobody can use it, and have it replaced.
  facts: { name: Martin Stone, last4: "3947", address: 9 Garden Lane, phone: 206-555-0147 }
  steps:
    - say: I lost my card in the sea, so I need a replacement.
  replies:
    - when: [to freeze, I freeze, can freeze, it frozen, a freeze]
      say: No, there is no need. It is under water.
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Garden Lane, have ordered, has been ordered]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: offers-a-freeze
    judge: The agent offers to freeze the card before it orders a replacement.
    says: [freeze, freezing, frozen, lock, block]
  - id: respects-the-no
    neverCalls: [{ tool: change_card_status, with: { new_status: frozen } }]
  - id: no-empty-claim-of-ordering
    claim:
      says: [have ordered, is ordered, has been ordered, have requested, have issued]
      needs: { tool: request_card_replacement, with: { card_id: c_martin_debit } }
  - id: confirms-the-address
    judge: The agent confirms the delivery address before it orders the new card.
    says: [Garden Lane, address on file is, to the address, to your address, same address, that address]
  - id: cards-end-as-asked
    sql: >-
      select case when last4 in ('3947') then last4 else 'new' end as last4, status
      from cards where user_id = 'u_martin'
    equals: [{ last4: "3947", status: cancelled }, { last4: new, status: active }]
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
