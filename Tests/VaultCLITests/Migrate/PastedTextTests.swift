import TestSupport
import Testing

/// Values that were damaged on their way here.
struct PastedTextTests {
    private static let start = "otpauth://totp/Bakery:ann?secret=MFZWIZTHNBVGW3DRO5SXE5DZOVUW64DB"

    private func code(_ uri: String) throws -> (status: Int, text: String) {
        let box = try Sandbox.withVault()
        try box.put("seed", uri)
        let outcome = try box.vault("otp", "seed", "--at", "59")
        return (Int(outcome.status), outcome.text)
    }

    @Test(arguments: [
        "&amp;algorithm=SHA256&amp;digits=8", "&amp;amp;algorithm=SHA256&#38;digits=8",
        "&issuer=Shop#2&algorithm=SHA256&digits=8", "#algorithm=SHA256;digits=8", "&algorithm=SHA256& digits=8#top",
        "&issuer=Steam#2&algorithm=SHA256&digits=8",
    ])
    func noParameterOfACodeIsLost(rest: String) throws {
        let expected = try code(Self.start + "&algorithm=SHA256&digits=8")
        #expect(try code(Self.start + rest) == expected && expected.text.count == 9)
    }

    @Test(arguments: ["&issuer=Shop%26digits%3D8", "&issuer=Shop\\u0026digits=8", "&digits=6&digits=8"])
    func aParameterInDoubtGivesNoCode(rest: String) throws {
        #expect(try code(Self.start + rest) == (8, ""))
    }

    @Test func anSSHKeyWithoutItsLastLineEndIsNamed() throws {
        let box = try Sandbox.withVault()
        try box.shell("ssh-keygen -q -t ed25519 -N '' -f made-up").succeed()
        let use = #"vault run --file KEY=ssh -- sh -c 'ssh-keygen -y -f "$KEY"'"#
        #expect(
            try box.shell(#"printf %s "$(cat made-up)" | vault add ssh"#).succeed().errors.contains("last line end"))
        #expect(try box.shell(use).errors.contains("last line end"))
        #expect(try box.shell("vault set ssh --from-file made-up; " + use).succeed().errors.isEmpty)
    }
}
