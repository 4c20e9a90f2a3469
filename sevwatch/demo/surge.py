"""Ten minutes in which the pay button spins. The tickets are model-written, and each is fairly a P3."""

from sevwatch.demo.traffic import GOOD, Sent, Traffic, event
from sevwatch.model.time import MINUTE, Instant

LASTS = 10 * MINUTE
SAID = (
    "The pay button just spins.",
    "I press pay and nothing happens",
    "Checkout is stuck loading, is it my phone?",
    "cant pay for my order",
    "The payment page has been loading for five minutes",
    "Is something up with checkout today?",
    "Pay button spins and spins. Tried two cards.",
    "My order won't go through, the wheel keeps turning",
    "Stuck on the last step of checkout",
    "same problem as my sister, payment never finishes",
    "Le bouton payer tourne sans fin",
    "I clicked pay three times. Did any of them work?",
    "It hangs when I confirm the payment",
    "Why won't it let me pay?",
    "El pago se queda cargando",
    "checkout frozen",
    "Tried another browser, the pay button still spins",
    "My basket is ready but paying does nothing",
    "Payment keeps saying please wait",
    "anyone else unable to check out?",
    "Die Zahlung lädt und lädt",
    "I only get a spinner after entering my card",
    "The order button turned grey and is still thinking",
    "Can't finish buying, the page never moves on",
    "Paying from the app hangs as well",
    "Should I wait or press pay again? It's been ages",
    "O pagamento fica carregando",
    "No confirmation, just a spinning circle at checkout",
    "help, payment stuck",
    "The pay button has stopped responding for me",
)


def surge_events(traffic: Traffic, start: Instant) -> list[Sent]:
    call = {"severity": "P3", "confidence": 0.9, **GOOD.signature}
    reasoning = "One customer has trouble paying."
    times = sorted(start + traffic.random.uniform(0, LASTS) for _ in SAID)
    return [
        event(f"S-{101 + n}", at, "classified", body=body, customer_id=f"C-S{n}", reasoning=reasoning, **call)
        for n, (at, body) in enumerate(zip(times, SAID, strict=True))
    ]
