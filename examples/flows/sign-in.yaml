# ANDROID_CTL_SECRET_PASSWORD=opensesame android-ctl run examples/flows --device virtual --allow-destructive --trace
appId: com.example.shop
name: Sign in and shop
env:
  USER: ${USER || "ann@example.com"}
---
- launchApp:
    clearState: true
- tapOn: Email
- inputText: ${USER}
- tapOn: Password
- inputText: ${PASSWORD}
- tapOn: Sign in
- assertVisible: Welcome
- tapOn: Products
- scrollUntilVisible:
    element: Item 30
- tapOn: Item 30
- assertVisible: Add to basket
