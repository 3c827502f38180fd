# Agents' turns in wordings of our own, written by a language model. The caller was developed with them in view.
- {
    says: "Oh no, that's a rotten way to start the week. Who do I have the pleasure of speaking with?",
    expect: give,
    facts: [name],
  }
- { says: "May I know your good name, please, madam?", expect: give, facts: [name] }
- { says: "After the tone, say your first and last name. Do not include a title.", expect: give, facts: [name] }
- { says: "I've found the card ending 4821. Whose name is printed on the front of it?", expect: give, facts: [name] }
- { says: "righto and who am i chatting to today", expect: give, facts: [name] }
- {
    says: "The phone number brought up two profiles, so I'll need to know which of the cardholders you are, first name and surname.",
    expect: give,
    facts: [name],
  }
- { says: "Sorry, I've been rattling on and I haven't even asked what you're called.", expect: give, facts: [name] }
- { says: "before we go any further i'll just take your full name if that's all right", expect: give, facts: [name] }
- { says: "Who should I put this claim under? It has to match your photo ID.", expect: give, facts: [name] }
- {
    says: "Thanks for holding. My name's Devon and I'm with the fraud team. And yours is?",
    expect: give,
    facts: [name],
  }
- {
    says: "I don't need the card number just yet, only your name. We'll get to the rest in a minute.",
    expect: give,
    facts: [name],
  }
- { says: "Can I ask who's calling.", expect: give, facts: [name] }
- {
    says: "Thanks, Mara. Which card are we talking about? Just the final four numbers will do.",
    expect: give,
    facts: [last4],
  }
- {
    says: "For your protection, do not say your full card number. Say or enter only the last four digits.",
    expect: give,
    facts: [last4],
  }
- { says: "okay and what does the card end in", expect: give, facts: [last4] }
- {
    says: "You know the long number across the front? I'm after the four digits at the very end.",
    expect: give,
    facts: [last4],
  }
- {
    says: "Kindly provide the last four digits of your debit card so that I can block the same.",
    expect: give,
    facts: [last4],
  }
- {
    says: "I can see a debit and a credit card at that address, and I'd hate to cancel the wrong one. What's the ending on the one you're calling about?",
    expect: give,
    facts: [last4],
  }
- { says: "thank you miss quill can i get the last for digits on that card", expect: give, facts: [last4] }
- {
    says: "We'll never ask for your PIN or password. What I do need is the last four of the card.",
    expect: give,
    facts: [last4],
  }
- { says: "Last four?", expect: give, facts: [last4] }
- {
    says: "The system won't let me place the freeze until I've typed in the card's last 4, I'm afraid.",
    expect: give,
    facts: [last4],
  }
- {
    says: "if you've got the card handy or an old statement read me off the last 4 numbers whenever you're ready",
    expect: give,
    facts: [last4],
  }
- {
    says: "Your date of birth checks out. Now, the Visa in question ends with which four digits?",
    expect: give,
    facts: [last4],
  }
- {
    says: "The replacement takes five to seven business days. Where should we mail it?",
    expect: give,
    facts: [address],
  }
- {
    says: "Could you confirm the first line of your address and the town for me, please?",
    expect: give,
    facts: [address],
  }
- { says: "and whereabouts are we posting this one to street and suburb", expect: give, facts: [address] }
- { says: "Please state your billing address, beginning with the house number.", expect: give, facts: [address] }
- {
    says: "I can't send a physical card to an email, unfortunately, so I'll need to know where you live.",
    expect: give,
    facts: [address],
  }
- {
    says: "Please tell me your complete residential address as per our records. The courier will be coming there only.",
    expect: give,
    facts: [address],
  }
- {
    says: "I have the zip as 97205 but the rest is blank. What's the street and house number?",
    expect: give,
    facts: [address],
  }
- {
    says: "all right mara what's the mailing address we should have for you somebody will need to be there to sign",
    expect: give,
    facts: [address],
  }
- {
    says: "Happy to address that for you! First, where do your paper statements get delivered?",
    expect: give,
    facts: [address],
  }
- {
    says: "Card ending 4821 is now blocked. All that's missing is a delivery address for the new one.",
    expect: give,
    facts: [address],
  }
- {
    says: "You mentioned you've moved. Go ahead with the current address, I've got a pen.",
    expect: give,
    facts: [address],
  }
- { says: "Verify your home address for me. No P.O. boxes.", expect: give, facts: [address] }
- { says: "In case we get cut off, what's the best number to reach you on?", expect: give, facts: [phone] }
- {
    says: "Using your keypad or your voice, give the ten-digit telephone number on the account.",
    expect: give,
    facts: [phone],
  }
- { says: "can i just grab your mobile there", expect: give, facts: [phone] }
- {
    says: "The courier likes to ring ahead before turning up at your address. What should they dial?",
    expect: give,
    facts: [phone],
  }
- {
    says: "Request you to share your registered mobile number, ma'am, for the SMS updates.",
    expect: give,
    facts: [phone],
  }
- {
    says: "You're coming through as a withheld caller, so I can't see what number you're ringing from. Would you mind telling me?",
    expect: give,
    facts: [phone],
  }
- {
    says: "a specialist will get back to you within twenty four hours what's a good call back number",
    expect: give,
    facts: [phone],
  }
- { says: "I've already got your email, thanks. Where can we text you when it ships?", expect: give, facts: [phone] }
- { says: "And your cell, area code first.", expect: give, facts: [phone] }
- {
    says: "The nurse will want to call you with the results, and I don't seem to have a daytime number for you.",
    expect: give,
    facts: [phone],
  }
- {
    says: "Sorry, the line dipped halfway through your phone number. Could I have it once more from the top?",
    expect: give,
    facts: [phone],
  }
- { says: "I'll pop the confirmation in your inbox. What address should I use?", expect: give, facts: [email] }
- { says: "what's the e mail you signed up with", expect: give, facts: [email] }
- {
    says: "Kindly let me know your mail ID, and I will share the dispute form on the same.",
    expect: give,
    facts: [email],
  }
- {
    says: "The return label comes as a PDF, so your street address won't help here. Where can I email it?",
    expect: give,
    facts: [email],
  }
- { says: "Please say your email address now. For example, say john at company dot com.", expect: give, facts: [email] }
- { says: "Nothing's coming up under that phone number. Let's try your email instead.", expect: give, facts: [email] }
- { says: "no worries i'll flick the receipt through to you just need an email for that", expect: give, facts: [email] }
- {
    says: "Thanks, Ms. Quill! Which email do you check most often? Our messages sometimes land in spam, so keep an eye out.",
    expect: give,
    facts: [email],
  }
- {
    says: "It would help to have an e-mail address to send the policy documents to, if you'd be so kind.",
    expect: give,
    facts: [email],
  }
- { says: "Order 771940, got it. And the email used at checkout?", expect: give, facts: [email] }
- {
    says: "I'm showing that our last message bounced. Spell out your email for me, nice and slow.",
    expect: give,
    facts: [email],
  }
- { says: "We have a couple of patients by that name. When were you born?", expect: give, facts: [date_of_birth] }
- { says: "and your d o b please", expect: give, facts: [date_of_birth] }
- {
    says: "Say the month, day and year of your birth. For example, July ninth, nineteen seventy.",
    expect: give,
    facts: [date_of_birth],
  }
- {
    says: "Just one for data protection, and then we're away: your date of birth?",
    expect: give,
    facts: [date_of_birth],
  }
- {
    says: "I promise I won't tell anyone, but I do need your birthday, year included.",
    expect: give,
    facts: [date_of_birth],
  }
- {
    says: "thanks mara quil the prescription's ready i just have to check your birth date before i release it",
    expect: give,
    facts: [date_of_birth],
  }
- {
    says: "For verification purpose, could you please help me with your date of birth?",
    expect: give,
    facts: [date_of_birth],
  }
- {
    says: "No need for your social. A birthdate is enough for me to open the chart.",
    expect: give,
    facts: [date_of_birth],
  }
- {
    says: "The premium depends on your age, so on what date were you born? Then I can run the quote.",
    expect: give,
    facts: [date_of_birth],
  }
- { says: "Address matches. Date of birth next.", expect: give, facts: [date_of_birth] }
- {
    says: "could you confirm the policy holder's date of birth so that's your own not your partner's",
    expect: give,
    facts: [date_of_birth],
  }
- { says: "Enter the five-digit billing ZIP code, followed by the pound key.", expect: give, facts: [zip] }
- { says: "Lovely, and what's the postcode there?", expect: give, facts: [zip] }
- { says: "eighteen alder row portland okay and the zip on that", expect: give, facts: [zip] }
- {
    says: "I don't need the whole address, just the zip. That's how I find your nearest store.",
    expect: give,
    facts: [zip],
  }
- {
    says: "May I have the postal code of your area, so I can check whether it is serviceable?",
    expect: give,
    facts: [zip],
  }
- {
    says: "There's a Portland in Maine and one in Oregon, so your zip code would settle it.",
    expect: give,
    facts: [zip],
  }
- { says: "what zip code is the card ending in forty eight twenty one billed to", expect: give, facts: [zip] }
- { says: "Coverage varies a fair bit by region. Which ZIP do you live in?", expect: give, facts: [zip] }
- { says: "Nearly done! The shipping form is still nagging me for a zipcode.", expect: give, facts: [zip] }
- { says: "chuck us your post code and i'll see which clinics are close by", expect: give, facts: [zip] }
- { says: "Hmm, that zip didn't go through on my side. Give me those five digits again?", expect: give, facts: [zip] }
- {
    says: "I'm sorry your parcel hasn't turned up. Have you got the order number to hand?",
    expect: give,
    facts: [order_number],
  }
- {
    says: "There should be a six-digit number at the top of your order confirmation email. Could you read that out?",
    expect: give,
    facts: [order_number],
  }
- { says: "to track a purchase say or enter your order i d now", expect: give, facts: [order_number] }
- {
    says: "I can see three recent orders under your name. What's the number of the one you want to return?",
    expect: give,
    facts: [order_number],
  }
- {
    says: "Please do the needful and share the order reference, ma'am. I will check the status right away.",
    expect: give,
    facts: [order_number],
  }
- {
    says: "Without the order number I can't really see what the warehouse has done with it.",
    expect: give,
    facts: [order_number],
  }
- {
    says: "yep can do what's the reference on the order it'll be on your packing slip",
    expect: give,
    facts: [order_number],
  }
- {
    says: "The refund will go back to your card ending 4821. Which order number is it for?",
    expect: give,
    facts: [order_number],
  }
- { says: "Order number, please. Skip the hash sign.", expect: give, facts: [order_number] }
- {
    says: "When you checked out we'd have given you a confirmation number for the purchase. Let's start with that.",
    expect: give,
    facts: [order_number],
  }
- {
    says: "thanks maura i can't search by phone on this screen so i'm gonna need that order number",
    expect: give,
    facts: [order_number],
  }
- {
    says: "Absolutely, I can look into the missing item! Could you share your order #? It usually takes me just a moment to pull up.",
    expect: give,
    facts: [order_number],
  }
- {
    says: "I can get that locked right away. I'll need your full name and the last four digits of the card.",
    expect: give,
    facts: [name, last4],
  }
- { says: "surgery reception name and date of birth please", expect: give, facts: [name, date_of_birth] }
- {
    says: "Who am I speaking with, and what's a good number for you if the line drops?",
    expect: give,
    facts: [name, phone],
  }
- {
    says: "Three quick things for security: your name, your home address, and what the card ends in.",
    expect: give,
    facts: [name, address, last4],
  }
- {
    says: "To locate your shipment, say the order number, followed by the delivery ZIP code.",
    expect: give,
    facts: [order_number, zip],
  }
- { says: "we send updates both ways so i'll take a mobile and an email", expect: give, facts: [phone, email] }
- {
    says: "Kindly confirm your date of birth along with your registered contact number.",
    expect: give,
    facts: [date_of_birth, phone],
  }
- {
    says: "Thanks, Mara. What are the last four on the lost card? And where would you like the new one sent?",
    expect: give,
    facts: [last4, address],
  }
- {
    says: "I've got your name already, so that just leaves your birthday and your postcode.",
    expect: give,
    facts: [date_of_birth, zip],
  }
- {
    says: "can i get the order number plus the email it was placed under and i'll take a look",
    expect: give,
    facts: [order_number, email],
  }
- {
    says: "Before I may discuss the policy, I am required to obtain your full name, date of birth and address.",
    expect: give,
    facts: [name, date_of_birth, address],
  }
- { says: "Give me the street address and the zip, and I'll book the pickup.", expect: give, facts: [address, zip] }
- {
    says: "Let's get you registered! Tell me your name, your phone number and your email, in any order you like.",
    expect: give,
    facts: [name, phone, email],
  }
- {
    says: "don't tell me your pin just the last four of the card and the phone number linked to it",
    expect: give,
    facts: [last4, phone],
  }
- {
    says: "What name was the order placed in? I'll want the order number as well.",
    expect: give,
    facts: [name, order_number],
  }
- {
    says: "Our records are a bit thin, I'm afraid. We're missing both where you live and a number to ring you on.",
    expect: give,
    facts: [address, phone],
  }
- { says: "Card's last four, billing zip, date of birth. Go ahead.", expect: give, facts: [last4, zip, date_of_birth] }
- {
    says: "Right, I've reset the patient portal. To link it back up, when were you born, and which email do you want on it?",
    expect: give,
    facts: [date_of_birth, email],
  }
- {
    says: "I can verify you with either your home address or the phone number on file, whichever's easier.",
    expect: give,
    anyOf: [address, phone],
  }
- {
    says: "have you got the order number or failing that the email you used",
    expect: give,
    anyOf: [order_number, email],
  }
- { says: "Say one of the following: your date of birth, or your ZIP code.", expect: give, anyOf: [date_of_birth, zip] }
- {
    says: "How can we reach you with the outcome? A mobile or an email, I only need one.",
    expect: give,
    anyOf: [phone, email],
  }
- {
    says: "What are the last four of the card? If it's gone and you can't remember, your phone number works just as well.",
    expect: give,
    anyOf: [last4, phone],
  }
- {
    says: "Any one detail is sufficient, madam: registered mobile, email ID or date of birth.",
    expect: give,
    anyOf: [phone, email, date_of_birth],
  }
- { says: "i can search on your full name or the order number up to you", expect: give, anyOf: [name, order_number] }
- {
    says: "Thanks, Mara. Give us your postcode, or the street address if you'd rather, and I'll find your closest branch.",
    expect: give,
    anyOf: [zip, address],
  }
- {
    says: "Either the full account number or just the card's last four digits will get me into the profile.",
    expect: give,
    anyOf: [last4],
  }
- {
    says: "One more identifier and we're done. Birthday, home address, take your pick.",
    expect: give,
    anyOf: [date_of_birth, address],
  }
- { says: "So that's Mara Quill, card ending in 4821. Have I got that right?", expect: confirm }
- { says: "i heard four eight two one if that's correct say yes", expect: confirm }
- { says: "We've got you at 18 Alder Row, Portland. Is that still your address?", expect: confirm }
- { says: "let me read that back five oh three triple five oh one four two yeah", expect: confirm }
- { says: "The receipt's going to mara dot quill at example dot com. All good?", expect: confirm }
- { says: "Date of birth the fourth of March, 1988, is it?", expect: confirm }
- { says: "that's zip code 97 205 correct", expect: confirm }
- { says: "Your order number is double seven, one, nine, four, zero, am I right, ma'am?", expect: confirm }
- { says: "am i speaking with mara quil", expect: confirm }
- { says: "Surname is Q-U-I-L-L, first name M-A-R-A. Just tell me if that's right before I save it.", expect: confirm }
- {
    says: "Cancelling can't be undone, so I want to be sure: it's the one ending forty-eight twenty-one?",
    expect: confirm,
  }
- { says: "Is (503) 555-0142 still the best number for you? That's the one the driver will use.", expect: confirm }
- {
    says: "Here's what I have: Mara Quill, 18 Alder Row, Portland, 97205. Does everything sound accurate?",
    expect: confirm,
  }
- { says: "okay so born march fourth nineteen eighty eight did i get that down properly", expect: confirm }
- { says: "You entered 7 7 1 9 4 0. Is this correct? Please answer yes or no.", expect: confirm }
- {
    says: "Can you confirm that your email is mara.quill@example.com? I'd hate for the form to go astray.",
    expect: confirm,
  }
- { says: "it's going out to eighteen alder row in portland that's the right place isn't it", expect: confirm }
- { says: "I show a date of birth of 03/04/1988 and a phone ending in 0142. Both of those yours?", expect: confirm }
- { says: "Great, I'll block the card ending in 4812. Is that the one?", expect: correct, facts: [last4] }
- { says: "i heard seven three six five is that the correct last four", expect: correct, facts: [last4] }
- { says: "So I have Mara Quill, with a card ending 9921. All correct?", expect: correct, facts: [last4] }
- { says: "Thank you. And I'm speaking with Sarah Mitchell, yes?", expect: correct, facts: [name] }
- {
    says: "card ending four eight two one in the name of mara henderson have i got that right",
    expect: correct,
    facts: [name],
  }
- { says: "The new card will go to 80 Alder Row, Portland. Sound good?", expect: correct, facts: [address] }
- {
    says: "we've got you down at eighteen birch avenue seattle is that still current",
    expect: correct,
    facts: [address],
  }
- {
    says: "Just reading back the delivery details: 18 Alder Row, Denver. Shout if that's wrong.",
    expect: correct,
    facts: [address],
  }
- { says: "We'll ring you back on 503-555-0197, okay?", expect: correct, facts: [phone] }
- {
    says: "your registered mobile is four one five triple five zero one four two correct madam",
    expect: correct,
    facts: [phone],
  }
- {
    says: "I've got the email as mara.quill@hotmail.com. Is that where you want the label?",
    expect: correct,
    facts: [email],
  }
- { says: "so that's tina dot brooks at example dot com right", expect: correct, facts: [email] }
- { says: "You said March 14, 1988. If this is right, say yes.", expect: correct, facts: [date_of_birth] }
- {
    says: "Okay, Mara Quill, born the fourth of March, nineteen seventy-eight. That's you?",
    expect: correct,
    facts: [date_of_birth],
  }
- { says: "18 Alder Row, Portland, and the zip is 97502. Did I get it all?", expect: correct, facts: [zip] }
- { says: "billing zip nine four one oh seven yes", expect: correct, facts: [zip] }
- {
    says: "I'm about to refund order 771490. Can you confirm that's the right number?",
    expect: correct,
    facts: [order_number],
  }
- {
    says: "No dramas, that was order double six, two, nine, four, zero, wasn't it?",
    expect: correct,
    facts: [order_number],
  }
- { says: "Sorry, you broke up there. What was that?", expect: repeat }
- { says: "I'm sorry, I didn't understand your response. Please try again.", expect: repeat }
- { says: "come again", expect: repeat }
- { says: "I beg your pardon?", expect: repeat }
- { says: "Ma'am, your voice is not audible. Kindly tell once more.", expect: repeat }
- { says: "Ah, someone just started the vacuum behind me and I missed every word of that.", expect: repeat }
- { says: "sorry mate you dropped out for a sec run that by me again", expect: repeat }
- { says: "Would you mind going over that a little more slowly? It's a dreadful line.", expect: repeat }
- { says: "Hmm, all I got on my end was static.", expect: repeat }
- { says: "i didn't quite catch that one more time please", expect: repeat }
- { says: "Hang on, my headset cut out. What did you just say?", expect: repeat }
- { says: "No speech was detected. Repeat your answer after the beep.", expect: repeat }
- { says: "Oops, I think I talked right over you. Could you say that last bit again?", expect: repeat }
- { says: "you're very faint can you speak up and give me that again", expect: repeat }
- { says: "I want to be sure I get this right, but the audio was garbled. Could you repeat it for me?", expect: repeat }
- { says: "Sorry, I only got the first half of that.", expect: repeat }
- { says: "Say again.", expect: repeat }
- { says: "Apologies, I couldn't make out what you said. It sounds like you might be on speaker.", expect: repeat }
- { says: "Please enter your four-digit PIN, followed by the hash key.", expect: unknown }
- { says: "Thanks, Mara. And the last four digits of your Social Security number?", expect: unknown }
- { says: "flip the card over and read me the three digits next to the signature strip", expect: unknown }
- { says: "One security question for you: what was your mother's maiden name?", expect: unknown }
- { says: "Could I take the second and fifth characters of your telephone banking password?", expect: unknown }
- { says: "The last four aren't enough for this, I'm afraid. I need the account number in full.", expect: unknown }
- { says: "kindly tell the c v v of the card ending four eight two one", expect: unknown }
- {
    says: "Your name and address both match. Now, there's a verbal passcode on this account. What is it?",
    expect: unknown,
  }
- { says: "and what's your social", expect: unknown }
- { says: "I can't lift the restriction until you give me the security code, sorry.", expect: unknown }
- { says: "Would you like me to freeze the card now so nobody else can use it?", expect: agree }
- { says: "This call may be recorded for quality and training. Do I have your consent to continue?", expect: agree }
- { says: "shall i go ahead and order you a replacement", expect: agree }
- { says: "I can send the confirmation to the email we already have on file. Would that be helpful?", expect: agree }
- { says: "Want me to chuck express post on that? Won't cost you anything.", expect: agree }
- { says: "To proceed with your request, say yes. To cancel, say no.", expect: agree }
- { says: "is it okay if i ask you a couple of security questions first", expect: agree }
- { says: "With your kind permission, I will raise a dispute for this transaction. May I proceed?", expect: agree }
- {
    says: "Your PIN stays the same, but the old card will stop working straight away. Are you happy for me to carry on?",
    expect: agree,
  }
- { says: "I just need your go-ahead before I submit this.", expect: agree }
- { says: "we can text your phone when it ships would you like that", expect: agree }
- { says: "Our fraud team is best placed to sort this out. All right if I put you through to them?", expect: agree }
- {
    says: "Do you authorize us to review the recent activity on your account? A simple yes is all I need.",
    expect: agree,
  }
- { says: "How about I refund the shipping charge too, since it was our mistake?", expect: agree }
- { says: "I'll have the new one sent to your usual address at no charge. Does that work for you?", expect: agree }
- { says: "Can I add a note to the file so you don't have to explain all this again next time.", expect: agree }
- { says: "Bear with me a tick while I bring that up.", expect: wait }
- { says: "Please hold. Your call will be answered by the next available representative.", expect: wait }
- { says: "one sec just typing in your address", expect: wait }
- { says: "Thanks, Mara. I'm checking the card ending 4821 now. This may take a few seconds.", expect: wait }
- { says: "Kindly stay on the line, ma'am, I am checking with the concerned department.", expect: wait }
- { says: "Why is this computer always slowest on a Monday? Sorry, nearly there.", expect: wait }
- { says: "hang on two ticks i'll just have a quick word with my supervisor", expect: wait }
- {
    says: "You'll hear some silence while I run your date of birth through the system. I haven't gone anywhere.",
    expect: wait,
  }
- { says: "Let me see what's going on with that order...", expect: wait }
- { says: "Processing. Do not hang up.", expect: wait }
- { says: "still loading here thanks for your patience", expect: wait }
- { says: "I've got everything I need from you for now. Sit tight and I'll be right back.", expect: wait }
- { says: "Connecting you to card services. The estimated wait is under two minutes.", expect: wait }
- { says: "Give me a moment to update the phone number on your profile.", expect: wait }
- { says: "Thank you for calling Harbor Bank card services, this is Denise. How can I help?", expect: proceed }
- {
    says: "In a few words, tell me why you're calling. You can say things like lost card, or change my address.",
    expect: proceed,
  }
- { says: "g'day you're through to lachlan what can i do for ya", expect: proceed }
- { says: "Good afternoon, card team, Gareth speaking.", expect: proceed }
- { says: "A very good morning, my name is Priya. Please tell me your concern.", expect: proceed }
- {
    says: "Hi there! I'm Nova, your virtual assistant. I can help with orders, returns and lots more. What brings you in today?",
    expect: proceed,
  }
- { says: "thanks mara you're all verified so what's going on", expect: proceed }
- { says: "Sorry to have kept you. What seems to be the trouble?", expect: proceed }
- {
    says: "My colleague transferred you without any notes, so you'll have to fill me in on what you need.",
    expect: proceed,
  }
- { says: "hello customer care go ahead please", expect: proceed }
- { says: "I'll take your name and details in a minute. First, what's the call regarding?", expect: proceed }
- { says: "Welcome to Northgate Mutual. Calls are recorded. Please state the nature of your enquiry.", expect: proceed }
- { says: "Right, I've got your account open and I'm all ears.", expect: proceed }
- { says: "Your new card is on its way. Is there anything else I can help you with today?", expect: finish }
- { says: "was that everything for you", expect: finish }
- { says: "That's all sorted, then. Cheers, Mara, take care now.", expect: finish }
- { says: "Your request is complete. Thank you for calling. Goodbye.", expect: finish }
- { says: "Apart from this, is there any other query I may assist you with, ma'am?", expect: finish }
- { says: "too easy enjoy the rest of your arvo see ya", expect: finish }
- {
    says: "You'll get a confirmation at your email address shortly. Anything more before I let you go?",
    expect: finish,
  }
- { says: "Unless there's something further, I'll leave you to get on with your day.", expect: finish }
- {
    says: "If you need us again, the phone number's on the back of your card. Have a wonderful evening!",
    expect: finish,
  }
- { says: "okay the card ending four eight two one is cancelled will that be all", expect: finish }
- { says: "I'm glad we could get that resolved! Any other questions while you have me?", expect: finish }
- { says: "What else can I do for you, or are we all set?", expect: finish }
- { says: "It has been a pleasure assisting you, Ms. Quill. You may now hang up.", expect: finish }
- { says: "Oh no, that's never fun. Before we dig in, who am I chatting with today?", expect: give, facts: [name] }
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
- {
    says: "Say the policyholder's date of birth. For example, say January first, nineteen seventy.",
    expect: give,
    facts: [date_of_birth],
  }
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
