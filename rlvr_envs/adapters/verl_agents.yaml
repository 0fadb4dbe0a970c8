- name: rlvr_agent
  _target_: rlvr_envs.adapters.verl.AgentLoop
