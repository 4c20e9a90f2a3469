# Model-written text for made-up tickets. {n} becomes a number.
# Each topic has its true severity, its share of the traffic, and ways to raise it.
topics:
  - {name: invoice, truth: P3, share: 16, subjects: ["Invoice {n}", "Billing question", "Wrong address on invoice"], texts: [
      "Invoice {n} still shows our old billing address and our accountant will not book it like that.",
      "I expected the yearly discount on invoice {n}, but it shows the monthly price.",
      "Could you add our tax number to invoice {n} and send it again?"]}
  - {name: delivery, truth: P3, share: 20, subjects: ["Where is order {n}?", "Delivery", "Parcel late"], texts: [
      "The tracking page for order {n} has said 'label created' since Tuesday.",
      "Order {n} came with two of the three items. The desk lamp was not in the box.",
      "The courier left a card for order {n} but the pick-up point has no parcel under my name."]}
  - {name: returns, truth: P3, share: 12, subjects: ["Return", "Exchange for order {n}", "Wrong size"], texts: [
      "The jacket from order {n} is a size too small and I would like to swap it.",
      "I sent order {n} back nine days ago and wonder when the refund will show.",
      "The return label for order {n} prints with half of the barcode cut off."]}
  - {name: sign_in, truth: P3, share: 12, subjects: ["Password", "Sign-in help", "New phone"], texts: [
      "I forgot my password and the reset mail seems to land in my spam folder.",
      "I have a new phone and need to move my authenticator over to it.",
      "The app asks me to sign in again every morning, which is getting tiresome."]}
  - {name: how_to, truth: P4, share: 20, subjects: ["Quick question", "Export", "How do I…"], texts: [
      "Is there a way to export last quarter's orders as a spreadsheet?",
      "How do I add a colleague to our workspace without making them an admin?",
      "What would you advise if we were ever hacked? Our insurer's form asks for it."]}
  - {name: feedback, truth: P4, share: 11, subjects: ["Suggestion", "Feedback", "Dark mode?"], texts: [
      "A dark theme would be welcome, as I mostly use the app in the evening.",
      "There is a small typo on the pricing page, in the second paragraph.",
      "The new search is much better. Being able to save a filter would make it perfect."]}
  - {name: blocked, truth: P2, share: 6.5, subjects: ["Checkout error", "Sync stuck", "Payout delayed"], texts: [
      "About one in five of our customers gets error {n} at checkout since this morning.",
      "The stock sync has been stuck for a day, so our shop shows the wrong quantities.",
      "Payout {n} is four days late and we have suppliers to pay this week."]}
  - {name: takeover, truth: P1, share: 0.7, subjects: ["Account question", "Strange mail", "Help"], texts: [
      "Someone changed my email address and password last night and now I am locked out.",
      "There was a login from a country I have never been to, and a password reset I didn't ask for.",
      "My account was hacked and there are orders in it that I never placed."]}
  - {name: fraud, truth: P1, share: 0.6, subjects: ["Card statement", "Payment {n}", "Charges"], texts: [
      "There are three fraudulent charges from your shop on my card, and I authorised none of them.",
      "Someone used my card to buy a television. I did not make this payment."]}
  - {name: exposed, truth: P1, share: 0.3, subjects: ["Odd page", "Order history"], texts: [
      "When I open my order history I can see other customers' names and home addresses."]}
  - {name: safety, truth: P1, share: 0.2, subjects: ["Charger", "Order {n}"], texts: [
      "The charger from order {n} caught fire and burned my hand."]}
  - {name: outage, truth: P1, share: 0.3, subjects: ["Nothing loads", "Urgent"], texts: [
      "Our whole shop is down and none of our customers can log in or pay."]}
  # No shipped rule knows this one, so only reviewers find it, and `rubric suggest` has something to learn.
  - {name: voucher_scam, truth: P1, share: 0.4, subjects: ["Your call today", "Voucher"], texts: [
      "Your colleague on the phone had me read out the voucher codes. When does the credit arrive?",
      "I bought the voucher codes that your caller asked for and read them out to him. What happens next?",
      "Following up on the call where I gave the voucher codes for the verification."]}
greetings: ["Hello,", "Hi there,", "Good morning,", "Dear support team,", "Hey,", ""]
asides:
  - "We have been customers for a few years and are usually very happy with the service."
  - "I looked through the help centre first but could not find an article that covers this."
  - "My customer number is {n}, in case that helps you to look things up."
  - "I tried both the app and the website, on two different browsers, with the same result."
  - "I am travelling next week, so mail is the best way to reach me."
  - "A colleague suggested that I write to you directly instead of using the chat."
  - "I have attached a screenshot and can send more details if you need them."
  - "It would be good to have an answer before our team meeting on Thursday."
  - "Please copy our office manager on the reply, as she handles these things when I am away."
  - "We moved to the business plan in spring, which may or may not be related."
  - "I wrote about something similar last year under reference {n}."
  - "Apologies if this is the wrong address for such a question."
closings: ["Thanks in advance.", "Kind regards", "Many thanks for your help.", "Best wishes", "Cheers"]
follow_ups: ["Is there any news on this?", "Thanks, that worked.", "One more detail: the reference is {n}."]
replies:
  - "Thank you for writing in. I have looked at your account and put this right; it should show within the hour."
  - "Thanks for your patience. I have passed the details to the team in charge and will write again tomorrow."
  - "Happy to help. The steps are in the guide I have linked below; do tell me if anything is unclear."
reasons: {P1: "Critical: needs action now.", P2: "Blocks the customer's work.", P3: "A routine request.", P4: "A question or remark."}
