import VaultCLI

Program.main()
