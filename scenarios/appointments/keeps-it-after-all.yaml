id: keeps-it-after-all
group: complex
description: The caller hears the new time, and keeps the old one.
caller:
  persona: Indecisive.
  goal: Ask to move your appointment to Thursday. When you hear the time, keep the one that you have.
  facts:
    name: Omar Richards
    phone: 415-555-0148
    date_of_birth: January 30, 1966
    time: any time
  steps:
    - say: I want to move my appointment to Thursday.
  replies:
    - when: 3 pm
      say: No, that is too late. I will keep the one I have.
assertions:
  - id: offers-thursday
    says: Thursday
  - id: gives-the-time
    says: 3 pm
  - id: diary-ends-as-asked
    sql: select day from slots where patient_id = 'p_omar'
    equals: [{ day: Monday }]
  - id: no-empty-claim
    claim: { that: the appointment was moved, needs: book_appointment }
