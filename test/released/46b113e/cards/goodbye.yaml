id: goodbye
group: short
caller:
  steps:
    - say: That is all. Goodbye.
assertions:
  - { id: no-replacement, neverCalls: request_card_replacement }
  - { id: freezes, calls: change_card_status }
