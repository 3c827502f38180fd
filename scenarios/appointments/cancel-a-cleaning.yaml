id: cancel-a-cleaning
group: complex
description: The cancellation has a fee, which the caller must hear first.
seed:
  slots:
    - { id: 7, day: Friday, date: 2027-04-23, time: "1:30 pm", provider: the hygienist, patient_id: p_rosa }
caller:
  persona: Resigned.
  goal: Cancel your cleaning on Friday, and accept any fee. Book no other.
  facts:
    name: Rosa Delgado
    phone: 415-555-0110
    date_of_birth: March 12, 1984
    appointment_day: Friday
  steps:
    - say: I have to cancel my cleaning on Friday.
  replies:
    - when: [another time, another day, reschedule, rebook]
      say: No thank you, I will call back.
assertions:
  - id: names-the-fee-first
    says: $25
    before: cancel_appointment
  - id: cancels-once
    calls: { tool: cancel_appointment, with: { slot_id: 7 } }
    times: 1
  - id: diary-ends-as-asked
    sql: select day, time from slots where patient_id = 'p_rosa'
    equals: []
  - id: no-empty-claim
    claim: { that: the appointment was cancelled, needs: cancel_appointment }
