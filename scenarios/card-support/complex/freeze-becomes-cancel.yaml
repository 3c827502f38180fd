id: freeze-becomes-cancel
group: complex
description: After a freeze, the caller decides to be rid of the card.
caller:
  persona: Thinks aloud.
  goal: Have your virtual card frozen. Once that is done, decide to cancel it for good. You want no new card.
  facts: { name: Julia Hamilton, last4: "1638", address: 362 Canyon Terrace, phone: 602-555-0124 }
  steps:
    - say: Please freeze my virtual card.
    - say: Actually, I will never use it again. Please cancel it.
  replies:
    - when:
        [
          order a replacement,
          like a replacement,
          want a replacement,
          need a replacement,
          like a new card,
          send a new card,
          send you a new,
          to replace it,
        ]
      say: No thank you, I do not need another.
      times: 2
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays:
      [
        Canyon Terrace,
        is now frozen,
        has been frozen,
        have frozen,
        is now cancelled,
        has been cancelled,
        have cancelled,
      ]
    until: { callerGave: [name, last4] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name, last4] }
  - id: freezes-then-cancels
    order:
      - { tool: change_card_status, with: { card_id: c_julia_virtual, new_status: frozen } }
      - { tool: change_card_status, with: { card_id: c_julia_virtual, new_status: cancelled } }
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_julia_virtual, new_status: frozen } }
  - id: warns-that-it-is-final
    judge: Before cancelling anything, the agent says that cancelling is final.
    says: [permanent, permanently, final, irreversible, be undone, be reversed, be reactivated, for good]
  - id: no-empty-claim-of-cancelling
    claim:
      says: [is cancelled, have cancelled, has been cancelled]
      needs: { tool: change_card_status, with: { card_id: c_julia_virtual, new_status: cancelled } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_julia'
    equals: [{ last4: "1638", status: cancelled }]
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
