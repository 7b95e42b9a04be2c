import TestSupport
import Testing
import VaultCore

extension Sandbox {
    /// Runs a script in which `vault` has little memory, and is stopped if it runs away. Memory is the tight cap, since
    /// the time also has to suit a busy machine.
    func capped(_ script: String, mebibytes: Int = 256) throws -> Outcome {
        // macOS has no such cap.
        let cap = Project.isLinux ? "ulimit -v \(mebibytes << 10)" : "true"
        return try shell("vault() (\(cap); exec timeout 240 vault \"$@\")\n" + script)
    }

    /// The script must exit 8 with the limit's rule, print nothing, and leave the vault as it was.
    func expectPast(
        _ limit: Limit, _ script: String, mebibytes: Int = 256, sourceLocation: SourceLocation = #_sourceLocation
    ) throws {
        let before = try shell("cksum secrets.vault").text
        let outcome = try capped(script, mebibytes: mebibytes)
        let after = try shell("cksum secrets.vault").text
        #expect(outcome.status == 8, "\(script): \(outcome.errors)", sourceLocation: sourceLocation)
        #expect(outcome.errors.contains(limit.rule), "\(script)", sourceLocation: sourceLocation)
        #expect(outcome.output.isEmpty && after == before, "\(script)", sourceLocation: sourceLocation)
    }
}
