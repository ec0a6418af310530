apple_price = 3
