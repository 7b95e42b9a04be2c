import TestSupport
import Testing
import VaultSystem

/// For a long run: `VAULT_MODEL_SEEDS=1-100 VAULT_MODEL_STEPS=200 swift test --filter noStepBreaksAGuarantee`. It prints
/// what happened how often. With `VAULT_MODEL_LOGS=FOLDER`, a seed that fails leaves its whole transcript there.
@Suite struct GitModelTests {
    private static let variables = Variables.process
    private static let steps: Int = variables["VAULT_MODEL_STEPS"].flatMap { Int($0) } ?? 40
    private static let seeds: [Int] = {
        let ranges = (variables["VAULT_MODEL_SEEDS"] ?? "1-4").split(separator: ",")
        return ranges.flatMap { range -> [Int] in
            let ends = range.split(separator: "-").compactMap { Int($0) }
            return ends.count == 2 ? Array(ends[0]...ends[1]) : ends
        }
    }()

    @Test(arguments: seeds)
    func noStepBreaksAGuarantee(seed: Int) throws {
        let model = try Model(seed: seed)
        do {
            for _ in 0..<Self.steps { try model.step() }
        } catch {
            let transcript = model.transcript.joined(separator: "\n")
            if let folder = Self.variables["VAULT_MODEL_LOGS"] {
                try model.people[0].box.write("\(folder)/\(seed).log", transcript + "\n\(error)\n")
            }
            Issue.record("seed \(seed), step \(model.stepNumber): \(error)\n\(transcript.suffix(4000))")
        }
        guard Self.variables.isSet("VAULT_MODEL_SEEDS") else { return }
        let counts = model.tally.sorted { $0.key < $1.key }.map { "\($0.key)=\($0.value)" }
        print("seed \(seed): steps=\(model.stepNumber), \(counts.joined(separator: ", "))")
    }

    /// A commit's id covers every byte of the vault, and of all before it.
    @Test func aSeedRepeatsItsRun() throws {
        let runs = try (0..<2).map { _ in
            let model = try Model(seed: 0)
            for _ in 0..<20 { try model.step() }
            return model.commits.map(\.id)
        }
        #expect(runs[0].count > 10 && runs[0] == runs[1])
    }
}
