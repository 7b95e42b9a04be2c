import VaultSystem
import VaultText

/// Git's notes of where HEAD has been in one work tree. Reading them starts no process.
struct Reflog {
    struct Move {
        let commit: String
        fileprivate let action: String

        /// It recorded what this machine had seen already.
        var isPlainCommit: Bool { action.hasPrefix("commit: ") || action.hasPrefix("commit (initial): ") }
        /// A branch of the user's took in someone else's work, as in a pull or a clone.
        var takesInCommits: Bool { !isPlainCommit && !action.hasPrefix("checkout: ") }
    }

    private static let mostBytesToRead = 1 << 20

    private let file: File
    let size: Int

    /// Nil where git keeps none.
    init?(of git: Git) {
        guard let file = git.ownFolder.flatMap({ try? File.reading(Path.join($0, "logs/HEAD")) }),
            let size = try? file.status().size
        else { return nil }
        self.file = file
        self.size = size
    }

    /// Those since the reflog had `earlierSize`. Where git has cut it meanwhile, or added very much, the latest.
    func moves(since earlierSize: Int) -> (moves: [Move], areAll: Bool) {
        let start = max(earlierSize < size ? earlierSize : 0, size - Self.mostBytesToRead)
        guard let added = try? file.read(at: start, count: size - start) else { return ([], false) }
        let lines = added.split(separator: .lineFeed).map { line -> Move? in
            let ids = line.split(separator: .space, maxSplits: 2)
            guard ids.count == 3, ids[0].count == ids[1].count, ids[1].allSatisfy(\.isASCIIHexDigit) else { return nil }
            let action = line.drop { $0 != .tab }.dropFirst()
            return Move(
                commit: String(decoding: ids[1], as: UTF8.self), action: String(decoding: action, as: UTF8.self))
        }
        return (lines.compactMap { $0 }, start == earlierSize && !lines.contains { $0 == nil })
    }
}
