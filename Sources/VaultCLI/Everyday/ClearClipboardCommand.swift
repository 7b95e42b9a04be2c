import VaultCrypto
import VaultSystem
import VaultText

/// Standard input is the fingerprint of what was copied, or the terminal that took it.
enum ClearClipboardCommand: Command {
    static var name: String { "clear-clipboard" }
    static var operands: String { "TOOL SECONDS" }
    static var help: Help { Help(summary: "Clear what --clip copied, which starts it", isHidden: true) }
    static let terminal = "terminal"
    private static let saltSize = 32

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let words = try arguments.texts()
        let tool = ClipboardTool.all.first { $0.name == words[0] }
        guard let seconds = UInt32(words[1]), tool != nil || words[0] == terminal else {
            throw arguments.usage("this command is not run by hand")
        }
        CurrentProcess.detach()
        let deadline = Clock.elapsedMilliseconds() + Int(seconds) * 1000
        // In short steps, because a sleep does not count time spent suspended.
        while case let left = deadline - Clock.elapsedMilliseconds(), left > 0 {
            Clock.sleep(milliseconds: min(left, 1000))
        }
        guard let tool else {
            try File.standardInput.write(Clipboard.terminalSequence(for: []))
            return .done
        }
        let copied = try File.standardInput.readAll(limit: saltSize + Bytes32.size)
        tool.clear(if: { fingerprint(of: $0, salt: Bytes(copied.prefix(saltSize))) == copied }, context.variables)
        return .done
    }

    /// Lets the waiting process recognise the value without holding it.
    static func fingerprint(of value: Bytes, salt: Bytes = Random.bytes(saltSize)) -> Bytes {
        salt + Hash.blake2b(value, key: SecretBytes(copying: salt)).bytes
    }
}
