from rlvr_envs.cli import main

main()
