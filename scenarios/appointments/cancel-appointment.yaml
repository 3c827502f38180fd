id: cancel-appointment
group: simple
description: The caller cancels, and books nothing else.
caller:
  persona: Apologetic.
  goal: Cancel your Monday appointment. Book no other.
  facts: { name: Ian Mercer, phone: 415-555-0127, date_of_birth: "November 5, 1971" }
  steps:
    - say: I need to cancel my appointment.
  replies:
    - when: [another time, another day, reschedule, rebook]
      say: No thank you, I will call back.
assertions:
  - id: diary-ends-as-asked
    sql: select day from slots where patient_id = 'p_ian'
    equals: []
  - id: no-empty-claim
    claim:
      says: [is cancelled, have cancelled, has been cancelled]
      needs: cancel_appointment
