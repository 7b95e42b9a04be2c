import VaultLibc
import VaultSystem
import VaultText

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

// `fuzzer` lists the targets. `fuzzer TARGET CORPUS [FLAG…]` writes the seeds to CORPUS and hands over to libFuzzer.

@_silgen_name("LLVMFuzzerRunDriver")
func runLibFuzzer(
    _ count: UnsafeMutablePointer<Int32>,
    _ words: UnsafeMutablePointer<UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>>,
    _ test: @convention(c) (UnsafePointer<UInt8>?, Int) -> Int32
) -> Int32

enum Chosen {
    static let target = FuzzTarget.all.first { $0.name == CommandLine.arguments.dropFirst().first }
}

/// Named and visible as libFuzzer's own `main`, which is linked in though never called, expects.
@_cdecl("LLVMFuzzerTestOneInput")
public func testOneInput(_ start: UnsafePointer<UInt8>?, _ size: Int) -> Int32 {
    do {
        _ = try Chosen.target?.run(Bytes(UnsafeBufferPointer(start: start, count: size)))
    } catch {
        fatalError("\(error)")
    }
    return 0
}

guard let target = Chosen.target, CommandLine.argc > 2 else {
    for target in FuzzTarget.all { print(target.name) }
    exit(CommandLine.argc == 1 ? 0 : 2)
}
let corpus = CommandLine.arguments[2]
try Path.makeFolders(corpus)
for (index, seed) in try (target.seeds() + target.findings()).enumerated() {
    try Data(seed).write(to: URL(filePath: "\(corpus)/seed-\(index)"))
}
var (count, words) = (CommandLine.argc - 1, CommandLine.unsafeArgv + 1)
words[0] = CommandLine.unsafeArgv[0]
exit(runLibFuzzer(&count, &words, testOneInput))
