import TestSupport
import Testing

/// The limits that only an optimised binary reaches in reasonable time.
@Suite(.enabled(if: Project.runsInterop), .serialized)
struct LimitInteropTests {
    private let sandbox: Sandbox

    init() throws { sandbox = try Sandbox.withVault() }

    @Test func aVaultHoldsAMillionEntries() throws {
        try sandbox.shell("seq -f 'K%.0f=v' 1000000 >full.env; (cat full.env; echo MORE=v) >over.env").succeed()
        try sandbox.expectPast(.entries, "vault import over.env", mebibytes: 1024)
        try sandbox.capped("vault import full.env", mebibytes: 2048).succeed()
        #expect(try sandbox.capped("vault ls | wc -l; vault get K1000000").succeed().text == "1000000\nv")
        try sandbox.expectPast(.entries, "echo v | vault add more")
        try sandbox.capped("vault rm K1; echo v | vault add more").succeed()
    }

    @Test(arguments: [
        "(echo '{'; seq -f '\"k%.0f\": 1,' 1000001; echo '}')",
        "(echo '{\"k\": ['; yes 1, | head -n 9000000; echo ']}')",
        "(echo name,password; seq -f 'k%.0f,v' 1000001)", "(seq -f '[p%.0f]' 1000001; echo region=auto)",
    ])
    func everyFormatStopsPastAMillionEntries(source: String) throws {
        try sandbox.expectPast(.entries, source + " | vault import -", mebibytes: 1024)
    }

    @Test func anImportHolds256MiB() throws {
        // Sixteen lines of 16 MiB, each with five bytes that are not its value.
        let lines = "for name in $(seq -f K%02g 16); do printf $name=; cat value; echo; done >full.env"
        try sandbox.shell("head -c 16777211 /dev/zero | tr '\\0' v >value; " + lines).succeed()
        #expect(try sandbox.shell("wc -c <full.env").text == "268435456\n")
        try sandbox.expectPast(.importBytes, "(cat full.env; echo) | vault import -", mebibytes: 1024)
        try sandbox.capped("vault import full.env", mebibytes: 2048).succeed()
        try sandbox.capped("vault get K16 | cmp - value").succeed()
    }

    @Test func anImportedValueHolds16MiB() throws {
        let line = "(printf A=; head -c $size /dev/zero | tr '\\0' v) | vault import -"
        try sandbox.expectPast(.valueBytes, "size=16777217; " + line)
        #expect(try sandbox.capped("size=16777216; \(line); vault get A | wc -c").succeed().text == "16777216\n")
    }
}
