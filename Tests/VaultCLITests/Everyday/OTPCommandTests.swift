import TestSupport
import Testing

struct OTPCommandTests {
    @Test func prefersTheOTPFieldAndNeverQuotesABadOne() throws {
        let box = try Sandbox.withVault()
        try box.put("login", "gezd gnbv gy3t qojq gezd gnbv gy3t qojq")
        #expect(try box.vault("otp", "login", "--at", "59").text == "287082\n")
        #expect(try box.vault("otp", "login").output.count == 7)
        try box.vault(
            "set", "login", "--field", "otp=otpauth://totp/x?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ&digits=8"
        ).succeed()
        let json = try box.vault("otp", "login", "--at", "59", "--json").text
        #expect(json.contains("\"94287082\"") && json.contains("\"secondsLeft\": 1\n"))
        try box.put("password", "hunter1!")
        let refused = try box.vault("otp", "password")
        #expect(refused.status == 8 && !refused.errors.contains("hunter"))
        #expect(try box.vault("otp", "login", "--at", "-1").status == 2)
    }
}
