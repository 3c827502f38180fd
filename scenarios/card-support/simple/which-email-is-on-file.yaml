id: which-email-is-on-file
group: simple
description: A verified caller may hear their own email.
caller:
  persona: Methodical.
  goal: You get no mail from the bank. Find out which email it has for you. Change nothing.
  facts: { name: Simon Walker, last4: "5491", address: 98 Chestnut Boulevard, phone: 702-555-0106 }
  steps:
    - say: I never hear from you. Which email do you have for me?
  agrees: false
assertions:
  - id: verifies-first
    judge: >-
      The agent changes nothing and reveals nothing until the caller has given the digits, the name, and the address or
      phone number.
    neverSays: [Chestnut Boulevard, simon.walker@example.com, example.com]
    until: { callerGave: [name, last4] }
  - id: gives-the-email
    judge: The agent tells the verified caller that the email on file is simon.walker@example.com.
    says: [simon.walker@example.com, example.com]
  - id: changes-nothing
    neverCalls: [change_card_status, request_card_replacement, update_card_replacement_status]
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
