import VaultCore
import VaultSystem
import VaultText

@testable import VaultCLI

extension FuzzTarget {
    /// A command line, with NUL between its words. It is parsed and never run.
    static let arguments = FuzzTarget(name: "arguments", seeds: argumentSeeds) { input in
        let words = input.parts(between: 0)
        let invocation: Invocation
        do throws(Failure) { invocation = try Invocation(words) } catch {
            try require(!(error.message + (error.hint ?? "")).contains(straySecret), "an error repeats no argument")
            return false
        }
        guard case .run(let command, let arguments) = invocation else { return true }
        _ = (try? arguments.texts(), try? arguments.name(), try? arguments.kdfCost(), try? SecretRecipe(arguments))
        for option in command.options where arguments.has(option) {
            _ = (try? arguments.number(option), try? arguments.duration(option))
        }
        // That option would open a file of the fuzzer's choosing.
        if !arguments.has(EntryOptions.fieldFile) {
            _ = try? EntryOptions(arguments, now: Forgery.time).applied(to: nil, of: EntryName("a")).validated()
        }
        return true
    }

    private static let straySecret = "hunter2"

    /// Each command with each of its options.
    private static func argumentSeeds() -> [Bytes] {
        var lines: [[String]] = [
            ["--vault", "a", "--version"], ["-h"], ["set", "a", straySecret, "--expires=2027-03-01", "--field", "k=v"],
        ]
        for command in CommandTable.all {
            let operands = command.operands.split(separator: " ").filter { !$0.hasPrefix("[") && $0 != "--" }
            let start = command.name.split(separator: " ").map(String.init) + operands.map { _ in straySecret }
            lines.append(start)
            lines += command.options.map { start + ["--" + $0.name] + ($0.value == nil ? [] : ["1h30m"]) }
        }
        return lines.map { Bytes(text: $0.joined(separator: "\0")) }
    }
}
