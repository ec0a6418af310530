apple_price = 30
