- { says: "Oh no, that's never fun. Before we dig in, who am I chatting with today?", expect: give, facts: [name] }
- { says: "May I know your good name, please, madam?", expect: give, facts: [name] }
- { says: "After the tone, state your first and last name.", expect: give, facts: [name] }
- { says: "Lovely, and you are?", expect: give, facts: [name] }
- {
    says: "I've got a card ending 4821 up on my screen. Could you tell me whose name is printed on it?",
    expect: give,
    facts: [name],
  }
- {
    says: "My name's Declan and I'll be looking after you today. Can I start by taking yours?",
    expect: give,
    facts: [name],
  }
- { says: "no dramas i'll just grab your full name first off", expect: give, facts: [name] }
- { says: "To whom am I speaking, please?", expect: give, facts: [name] }
- {
    says: "Your phone number didn't bring anything up, unfortunately. Let's try searching by name instead. What should I type in?",
    expect: give,
    facts: [name],
  }
- { says: "okay and the account is under what name", expect: give, facts: [name] }
- {
    says: "I'd be glad to address that concern for you. It would help to have your name as it appears on your statements.",
    expect: give,
    facts: [name],
  }
- { says: "Cardholder name?", expect: give, facts: [name] }
- {
    says: "Sorry, I got the bit about the card but I missed your name. Would you mind giving it to me again?",
    expect: give,
    facts: [name],
  }
- { says: "right so who have i got on the line", expect: give, facts: [name] }
- {
    says: "Every report has to be filed under the customer's legal name, so I'll need yours. No need for a middle initial.",
    expect: give,
    facts: [name],
  }
- { says: "uh first name and surname please whenever you're ready", expect: give, facts: [name] }
- {
    says: "Thanks, Mara. What are the final four numbers on the card you're calling about?",
    expect: give,
    facts: [last4],
  }
- {
    says: "Please don't read out the whole card number. The last four digits are all I need.",
    expect: give,
    facts: [last4],
  }
- { says: "And that card ends in what?", expect: give, facts: [last4] }
- { says: "can i get the last for digits of the card", expect: give, facts: [last4] }
- {
    says: "Using your telephone keypad or your voice, enter the last 4 digits of your debit or credit card.",
    expect: give,
    facts: [last4],
  }
- {
    says: "I can see two cards against your name and I'd hate to stop the wrong one. How does the number end on the one in question?",
    expect: give,
    facts: [last4],
  }
- {
    says: "Kindly help me with the last four digits of your card, ma'am, so that I can do the needful.",
    expect: give,
    facts: [last4],
  }
- {
    says: "You know the long number across the front? Just give us the last four off that, love.",
    expect: give,
    facts: [last4],
  }
- { says: "alrighty and the last 4 on that visa", expect: give, facts: [last4] }
- {
    says: "We will never ask for your PIN or password. To identify the card, please tell me its last four digits.",
    expect: give,
    facts: [last4],
  }
- {
    says: "Your address checks out, so the only thing still outstanding is the card's last four.",
    expect: give,
    facts: [last4],
  }
- {
    says: "Would you happen to remember the four digits at the end of the card number? They're on your statement too, if that helps.",
    expect: give,
    facts: [last4],
  }
- { says: "which card is it just the ending digits will do", expect: give, facts: [last4] }
- { says: "Last four, please.", expect: give, facts: [last4] }
- {
    says: "Hmm, only three digits came through on my side. Let's have the last four of the card one more time.",
    expect: give,
    facts: [last4],
  }
- { says: "for verification purposes confirm the last four numbers of the affected card", expect: give, facts: [last4] }
- {
    says: "The card ending in 4821 is now blocked. Where would you like the new one sent?",
    expect: give,
    facts: [address],
  }
- {
    says: "Could you confirm your home address for me? I'm not allowed to read it out from my end.",
    expect: give,
    facts: [address],
  }
- { says: "and whereabouts do you live street and city please", expect: give, facts: [address] }
- { says: "Say your mailing address, beginning with the house number.", expect: give, facts: [address] }
- { says: "Beauty. Where are we posting this one to?", expect: give, facts: [address] }
- {
    says: "Request you to please share your complete residential address as per our records.",
    expect: give,
    facts: [address],
  }
- {
    says: "We can't send a physical card by email, I'm afraid, so I'll need a street address for you.",
    expect: give,
    facts: [address],
  }
- { says: "what's the billing address on the account", expect: give, facts: [address] }
- { says: "Thank you, Ms Quill. And the first line of your address, with the town?", expect: give, facts: [address] }
- {
    says: "The courier will ring your mobile when he's outside. What address should he come to?",
    expect: give,
    facts: [address],
  }
- {
    says: "One more security question and then we're done: where do your paper statements get mailed?",
    expect: give,
    facts: [address],
  }
- { says: "okay go ahead with the shipping address i've got a pen", expect: give, facts: [address] }
- {
    says: "Great news, there's no charge for the replacement! Just let me know the delivery address, and it should reach you in five to seven business days.",
    expect: give,
    facts: [address],
  }
- {
    says: "I shall also require your current place of residence, if you would be so kind.",
    expect: give,
    facts: [address],
  }
- { says: "In case we get cut off, what's a good number to call you back on?", expect: give, facts: [phone] }
- { says: "Please provide your registered mobile number.", expect: give, facts: [phone] }
- { says: "and your cell area code first", expect: give, facts: [phone] }
- {
    says: "Someone from the fraud team will give you a ring this afternoon. What should they dial?",
    expect: give,
    facts: [phone],
  }
- {
    says: "I don't recognize the line you're calling from. Say or enter the ten-digit telephone number associated with your account.",
    expect: give,
    facts: [phone],
  }
- {
    says: "I've already got your email, so it's just a daytime contact number I'm after.",
    expect: give,
    facts: [phone],
  }
- { says: "what number do you want the text alerts going to", expect: give, facts: [phone] }
- { says: "Can I pinch your mobile off you as well? We won't use it for marketing.", expect: give, facts: [phone] }
- { says: "Perfect, 18 Alder Row is saved. Now, how can the driver reach you by phone?", expect: give, facts: [phone] }
- { says: "Best callback number?", expect: give, facts: [phone] }
- {
    says: "looks like the phone field is blank on your profile so if you could read that out for me",
    expect: give,
    facts: [phone],
  }
- {
    says: "On which number can we contact you, ma'am? Our executive will revert within 24 hours.",
    expect: give,
    facts: [phone],
  }
- {
    says: "Your reference number for today is 55307. Before you go, I do need a phone number to attach to the case.",
    expect: give,
    facts: [phone],
  }
- { says: "I'll pop the returns label over to you now. Which email should it go to?", expect: give, facts: [email] }
- { says: "Please tell me your email ID, I will send the policy copy on the same.", expect: give, facts: [email] }
- { says: "what's the e mail address you signed up with", expect: give, facts: [email] }
- {
    says: "Order 771940 was placed as a guest, so I have to match the email used at checkout. What was it?",
    expect: give,
    facts: [email],
  }
- {
    says: "We don't post appointment letters any more, it's all electronic. Give me an email address and I'll get that out to you.",
    expect: give,
    facts: [email],
  }
- { says: "and a good email for the receipt", expect: give, facts: [email] }
- {
    says: "Happy to put that in writing! Which inbox should I send it to? It sometimes lands in spam, just so you know.",
    expect: give,
    facts: [email],
  }
- { says: "We have a couple of patients by that name. When were you born?", expect: give, facts: [date_of_birth] }
- {
    says: "Say the policyholder's date of birth. For example, say January first, nineteen seventy.",
    expect: give,
    facts: [date_of_birth],
  }
- { says: "and your d o b please", expect: give, facts: [date_of_birth] }
- { says: "What's your birthday, hon? I'll need the year too.", expect: give, facts: [date_of_birth] }
- {
    says: "For data protection, I can't discuss the prescription until you've confirmed your date of birth.",
    expect: give,
    facts: [date_of_birth],
  }
- { says: "thanks mara can i have your birth date month day and year", expect: give, facts: [date_of_birth] }
- {
    says: "Right, that's the phone number matched. Now the day, month and year you were born, thanks.",
    expect: give,
    facts: [date_of_birth],
  }
- { says: "Enter your five-digit billing ZIP code, followed by the pound sign.", expect: give, facts: [zip] }
- { says: "I don't need the whole address, just the postcode.", expect: give, facts: [zip] }
- { says: "portland okay and what's the zip out there", expect: give, facts: [zip] }
- { says: "Let's see which of our clinics is closest to you. What ZIP code are you in?", expect: give, facts: [zip] }
- { says: "Premiums do vary by area, so may I trouble you for your postal code?", expect: give, facts: [zip] }
- { says: "i have the street but it won't let me save without a zip code", expect: give, facts: [zip] }
- {
    says: "Sorry to hear the parcel hasn't turned up. Have you got the order number to hand?",
    expect: give,
    facts: [order_number],
  }
- {
    says: "There's a six-digit order reference at the top of your confirmation email. Read that out for me.",
    expect: give,
    facts: [order_number],
  }
- { says: "sure thing what's the order i d", expect: give, facts: [order_number] }
- { says: "To track a shipment, speak your order number now.", expect: give, facts: [order_number] }
- {
    says: "I'm seeing several purchases under Mara Quill. Which order is this about? The number would be ideal.",
    expect: give,
    facts: [order_number],
  }
- {
    says: "ma'am for processing the refund i will be needing the order number only",
    expect: give,
    facts: [order_number],
  }
- {
    says: "I can certainly help with that. To get started, please share your full name and the last four digits of your card.",
    expect: give,
    facts: [name, last4],
  }
- { says: "Name and date of birth?", expect: give, facts: [name, date_of_birth] }
- { says: "where should we mail it and what's a good number to reach you at", expect: give, facts: [address, phone] }
- {
    says: "Three quick things for security: your name, your home address, and the last four on the card. Any order is fine.",
    expect: give,
    facts: [name, address, last4],
  }
- {
    says: "To locate your purchase, I need the order number along with the delivery ZIP code.",
    expect: give,
    facts: [order_number, zip],
  }
- { says: "Who's calling, please? And what number can the nurse ring you back on?", expect: give, facts: [name, phone] }
- { says: "kindly confirm your registered mobile number and email id", expect: give, facts: [phone, email] }
- {
    says: "Thanks for that, Mara. What does the card end in, and what address is it registered to?",
    expect: give,
    facts: [last4, address],
  }
- {
    says: "I'll just take you through security. Full name, date of birth and postcode, when you're ready.",
    expect: give,
    facts: [name, date_of_birth, zip],
  }
- {
    says: "If you can give me the email you ordered with, plus the order number, I'll chase it up with the warehouse.",
    expect: give,
    facts: [email, order_number],
  }
- { says: "can i just grab your name and address for the form", expect: give, facts: [name, address] }
- {
    says: "Two details are required to continue. First, the phone number on the account. Second, the last four digits of the card.",
    expect: give,
    facts: [phone, last4],
  }
- {
    says: "The claim form has your name filled in already, but it's missing your birth date and your street address. Could I have both?",
    expect: give,
    facts: [date_of_birth, address],
  }
- {
    says: "okay for the courier i need the recipient's name the address and a contact number",
    expect: give,
    facts: [name, address, phone],
  }
- {
    says: "Tell me who you are and which order number you're ringing about, and I'll have a look.",
    expect: give,
    facts: [name, order_number],
  }
- {
    says: "I can verify you with either your home address or your phone number. Whichever's easier.",
    expect: give,
    anyOf: [address, phone],
  }
- {
    says: "do you have the order number or failing that the email you used",
    expect: give,
    anyOf: [order_number, email],
  }
- {
    says: "Please provide one of the following: date of birth, ZIP code, or the last four digits of your card.",
    expect: give,
    anyOf: [date_of_birth, zip, last4],
  }
- {
    says: "Give us a mobile or an email, doesn't matter which, and I'll flick you the confirmation.",
    expect: give,
    anyOf: [phone, email],
  }
- {
    says: "I could look you up by name. Alternatively, the card's last four would work just as well.",
    expect: give,
    anyOf: [name, last4],
  }
- {
    says: "either registered mobile number or date of birth any one is sufficient madam",
    expect: give,
    anyOf: [phone, date_of_birth],
  }
- {
    says: "What's your street address? Or just the ZIP, if you'd rather not say it out loud.",
    expect: give,
    anyOf: [address, zip],
  }
- {
    says: "Say the last four digits of your card or, if you prefer, the phone number linked to the account.",
    expect: give,
    anyOf: [phone, last4],
  }
- { says: "So that's Mara Quill, card ending 4821. Have I got that right?", expect: confirm }
- { says: "i heard four eight two one is that correct", expect: confirm }
- { says: "Are you still at 18 Alder Row in Portland?", expect: confirm }
- { says: "You entered 5 0 3, 5 5 5, 0 1 4 2. If this is correct, say yes. Otherwise, say no.", expect: confirm }
- { says: "am i speaking with mara quil", expect: confirm }
- { says: "Let me read that email back: mara dot quill at example dot com. All good?", expect: confirm }
- { says: "Date of birth the fourth of March, 1988, yeah?", expect: confirm }
- { says: "zip code nine seven two oh five right", expect: confirm }
- { says: "Just reconfirming, ma'am, your order number is double seven, one nine four zero, no?", expect: confirm }
- { says: "Quill, that's Q-U-I-L-L, first name M-A-R-A. Did I spell it properly?", expect: confirm }
- {
    says: "Here's what I have: Mara Quill, 18 Alder Row, Portland, 97205, reachable at 503-555-0142. Please confirm those details are accurate before I submit.",
    expect: confirm,
  }
- { says: "and it's the card ending forty eight twenty one we're talking about isn't it", expect: confirm }
- { says: "The number showing on my caller ID ends in 0142. Is that your phone?", expect: confirm }
- { says: "eighteen alder row portland that's the one yes", expect: confirm }
- { says: "I've put March 4th, '88 as your birthday. Just need a yes from you that that's right.", expect: confirm }
- { says: "Okay, order 771940, under the name Quill. Does that match what you've got?", expect: confirm }
- { says: "Thanks. That's the card ending in 7365, correct?", expect: correct, facts: [last4] }
- { says: "so the last four are nine nine one three have i got that right", expect: correct, facts: [last4] }
- {
    says: "I have you as Mara Quill, living at 18 Alder Row, Portland, with a card ending 4281. Is all of that accurate?",
    expect: correct,
    facts: [last4],
  }
- { says: "And I'm speaking with Laura Mitchell, is that right?", expect: correct, facts: [name] }
- { says: "card ending four eight two one in the name of karen hill yes", expect: correct, facts: [name] }
- {
    says: "We'll pop the new card in the post to 42 Birch Lane, Salem. That's still your address, isn't it?",
    expect: correct,
    facts: [address],
  }
- { says: "okay mara i've got eighty alder row portland is that it", expect: correct, facts: [address] }
- { says: "I heard 503-555-0987. Is this the right phone number? Say yes or no.", expect: correct, facts: [phone] }
- {
    says: "Your registered mobile is two one two, triple five, double six, three zero. Kindly confirm the same.",
    expect: correct,
    facts: [phone],
  }
- {
    says: "The receipt's going to m.turner@example.org. Shout if that's not your email.",
    expect: correct,
    facts: [email],
  }
- {
    says: "Just checking I've got the right patient: Mara Quill, born September 12, 1979?",
    expect: correct,
    facts: [date_of_birth],
  }
- { says: "date of birth march fourth nineteen sixty eight correct", expect: correct, facts: [date_of_birth] }
- { says: "Your ZIP is coming up as 98110. Sound right?", expect: correct, facts: [zip] }
- { says: "Righto, order number 630528, was it?", expect: correct, facts: [order_number] }
- { says: "Sorry, you cut out for a second there. What was that?", expect: repeat }
- { says: "I didn't get that. Please try again.", expect: repeat }
- { says: "Pardon?", expect: repeat }
- { says: "come again", expect: repeat }
- { says: "Ma'am, your voice is breaking. Can you please tell once more?", expect: repeat }
- { says: "It's a dreadful line, I'm afraid. Would you mind going over that last bit again?", expect: repeat }
- { says: "sorry one more time a little slower", expect: repeat }
- { says: "Apologies, I think I was talking over you. You were saying?", expect: repeat }
- { says: "Nah, missed that completely, sorry. Run it past me again?", expect: repeat }
- { says: "Your response was not recognized. Please repeat it, speaking clearly.", expect: repeat }
- { says: "there's a lot of background noise i couldn't make out what you just said", expect: repeat }
- {
    says: "I want to be sure I capture this accurately, and the audio was a bit garbled. Could you say it again for me?",
    expect: repeat,
  }
- { says: "Hang on, my headset dropped out. What did you just say?", expect: repeat }
- { says: "i do beg your pardon i didn't quite catch that", expect: repeat }
- { says: "Please enter your four-digit telephone banking PIN.", expect: unknown }
- { says: "Thanks, Mara. And the last four digits of your Social Security number?", expect: unknown }
- { says: "what's the three digit code on the back of the card", expect: unknown }
- { says: "For security, may I have your mother's maiden name?", expect: unknown }
- {
    says: "There's a password set on this account. Could you give me the second and fifth letters of it?",
    expect: unknown,
  }
- { says: "The last four won't be enough for this, I'm afraid. I need the account number in full.", expect: unknown }
- { says: "kindly provide the c v v for verification", expect: unknown }
- { says: "Nearly there. What was your mum's surname before she married?", expect: unknown }
- { says: "I can block that card right now and get a new one out to you. Shall I go ahead?", expect: agree }
- { says: "would you like me to order a replacement", expect: agree }
- { says: "Once it's cancelled, it can't be switched back on. Are you happy for me to proceed?", expect: agree }
- { says: "To submit your request, say yes. To return to the main menu, say no.", expect: agree }
- { says: "Want me to sort that out for you now?", expect: agree }
- { says: "Do I have your permission to access the account and make the change you've asked for?", expect: agree }
- { says: "shall i raise the request for the same ma'am there is no charge", expect: agree }
- { says: "How about I put a freeze on it so nobody else can use it? Takes two ticks.", expect: agree }
- { says: "I have your name and address, so all I need now is your go-ahead to send the new card.", expect: agree }
- { says: "We can reissue it free of charge by standard post. Does that work for you?", expect: agree }
- { says: "okay so i'll cancel the old one and ship you a new one sound good", expect: agree }
- { says: "We can't leave you without a card! I can have another printed today, if you'd like that.", expect: agree }
- { says: "Bear with me a tick while I bring up your details.", expect: wait }
- { says: "Please hold. Your request is being processed.", expect: wait }
- { says: "one sec", expect: wait }
- { says: "Thanks, I'm just checking that address against our records. Won't be a moment.", expect: wait }
- { says: "Kindly be on the line, ma'am, I am checking with the concerned team.", expect: wait }
- { says: "hang tight my computer's being really slow today", expect: wait }
- { says: "I'm going to pop you on hold and have a word with my supervisor. You'll hear some music.", expect: wait }
- { says: "Let me look up the card ending in 4821. This may take up to thirty seconds.", expect: wait }
- { says: "still loading don't hang up i'll be right back with you", expect: wait }
- { says: "No need to do anything on your end. Just give me a minute to type all this in.", expect: wait }
- {
    says: "Thank you for calling Harborline Bank card services, this is Denise. What can I do for you?",
    expect: proceed,
  }
- { says: "In a few words, tell me the reason for your call.", expect: proceed }
- { says: "g'day you're through to the cards team what's going on", expect: proceed }
- { says: "A very good morning, my name is Pradeep. How may I be of assistance to you today?", expect: proceed }
- {
    says: "Hi there! I'm Nova, your virtual assistant. This call may be recorded. What brings you to us today?",
    expect: proceed,
  }
- { says: "Card services, Gemma speaking.", expect: proceed }
- { says: "thanks for holding sorry about the wait how can i help", expect: proceed }
- { says: "Hello, you've reached customer care. Go ahead, I'm listening.", expect: proceed }
- { says: "Good afternoon. And what is it regarding, please?", expect: proceed }
- { says: "That's all taken care of. Is there anything else I can help you with today?", expect: finish }
- { says: "will that be all", expect: finish }
- { says: "Thank you for banking with us. Goodbye.", expect: finish }
- { says: "Your new card's on its way to 18 Alder Row. Was there something else while you've got me?", expect: finish }
- { says: "Too easy, you're all sorted. Have a good arvo, see ya!", expect: finish }
- { says: "apart from this any other query i can assist you with ma'am", expect: finish }
- { says: "Right, I'll let you get on, then. Take care, Ms Quill, bye now.", expect: finish }
- { says: "Have I covered everything you needed today, or do you have any other questions?", expect: finish }
- { says: "alright mara we're done here enjoy the rest of your day", expect: finish }
