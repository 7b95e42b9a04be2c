import TestSupport
import Testing

/// A few seeds of `Tests/Twin`. `make twin` runs many.
@Suite struct TwinTests {
    private func twin(_ options: String...) throws -> Outcome {
        try Sandbox().run(["python3", "-B", Project.root + "/Tests/Twin/twin.py", Project.binary] + options)
    }

    @Test(arguments: ["1", "2"])
    func theVaultMergesAsTextDoes(format: String) throws {
        #expect(try twin("--seeds", "2-5", "--format", format).succeed().text.contains("4 of 4 seeds hold"))
    }

    @Test func aDriverThatIgnoresGitsBaseIsCaught() throws {
        let outcome = try twin("--seeds", "1-4", "--broken")
        #expect(outcome.status == 1 && outcome.text.contains(": merges as text: "))
    }
}
