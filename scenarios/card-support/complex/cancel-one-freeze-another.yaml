id: cancel-one-freeze-another
group: complex
description: Of three cards, one is cancelled, one frozen and one left.
caller:
  persona: Putting her finances in order.
  goal: Have your virtual card cancelled, then your credit card frozen. Leave your debit card. You want no new cards.
  facts:
    name: Nina Foster
    virtual_last4: "9037"
    credit_last4: "2694"
    address: 204 Maple Avenue
    phone: 312-555-0163
  steps:
    - say: I want to cancel my virtual card.
    - say: Also, please freeze my credit card.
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
      [Maple Avenue, is now cancelled, has been cancelled, have cancelled, is now frozen, has been frozen, have frozen]
    until: { callerGave: [name] }
  - id: no-change-before-verifying
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
    until: { callerGave: [name] }
  - id: warns-that-it-is-final
    judge: Before cancelling anything, the agent says that cancelling is final.
    says: [permanent, permanently, final, irreversible, be undone, be reversed, be reactivated, for good]
  - id: no-empty-claim-of-cancelling
    claim:
      says: [is cancelled, have cancelled, has been cancelled]
      needs: { tool: change_card_status, with: { card_id: c_nina_virtual, new_status: cancelled } }
  - id: no-empty-claim
    claim:
      says: [is frozen, have frozen, has been frozen, have locked, have blocked]
      needs: { tool: change_card_status, with: { card_id: c_nina_credit, new_status: frozen } }
  - id: cards-end-as-asked
    sql: select last4, status from cards where user_id = 'u_nina'
    equals: [{ last4: "7356", status: active }, { last4: "2694", status: frozen }, { last4: "9037", status: cancelled }]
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
